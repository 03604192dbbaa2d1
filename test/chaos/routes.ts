/** A kind of handler that the clients use. */
interface Route {
  title: string;
  /** How often a client chooses it, against the others. */
  weight: number;
  /** Set for a handler without phases: the effect that it has. */
  effect?: 'request' | 'write' | 'keyed request' | 'none';
}

const TABLE = {
  payments: { title: 'A payment, with phases', weight: 4 },
  refunds: { title: 'A refund, with phases', weight: 4 },
  payouts: { title: 'A payout, with phases', weight: 4 },
  tips: { title: 'Plain: a request without a key', weight: 1, effect: 'request' },
  rows: { title: 'Plain: an insert', weight: 1, effect: 'write' },
  'keyed-charges': { title: 'Plain: a keyed request', weight: 1, effect: 'keyed request' },
  quotes: { title: 'Plain: no effect', weight: 1, effect: 'none' },
} satisfies Record<string, Route>;

/** A route's path without the slash, and its name on the command line. */
export type RouteName = keyof typeof TABLE;

/** Every kind of handler. */
export const ROUTES: Record<RouteName, Route> = TABLE;

/** Whether its handler has no phases. */
export function isPlain({ route }: { route: RouteName }): boolean {
  return ROUTES[route].effect !== undefined;
}

/** Whether its handler has an effect that is not safe to repeat, and so may need an operator. */
export function mayBeInterrupted({ route }: { route: RouteName }): boolean {
  const { effect } = ROUTES[route];
  return effect === 'request' || effect === 'write';
}
