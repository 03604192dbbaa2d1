import type { RouteName } from '../routes';

/** A final response, as a client has read it. */
export interface Answer {
  status: number;
  text: string;
}

/** What a client asks of the service. */
export interface Request {
  /** The number of one of the sample's spare accounts. */
  account: number;
  route: RouteName | 'orders';
  body: object;
  key?: string;
  /** How often it has got 503 `idempotency_outcome_unknown`. */
  toldUnknown?: number;
}

/** One wish of a client's, with its key, and all that its client was told. */
export interface Intent extends Request {
  route: RouteName;
  /** All but a payment has its key as its note, by which the ledger knows it. */
  body: { amount: number; orderId?: string; note?: string };
  key: string;
  /** The different final answers, in the order of their arrival. */
  answers: Answer[];
  /** Its client left without waiting for an answer. */
  abandoned?: boolean;
  /** The gateway was told to keep its verdict to itself. */
  stranded?: boolean;
}

/** Whether two answers are the same, byte for byte. */
export function isSame(one: Answer, other?: Answer): boolean {
  return one.status === other?.status && one.text === other.text;
}

/** The name of an account in the sample's tables, which is also the scope of its keys. */
export function accountIdOf({ account }: Request): string {
  return `account-${account}`;
}
