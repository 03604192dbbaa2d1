import { createHash } from 'node:crypto';

/** What a client posts. Its `reference` is its key, so that each answer can be told from the rest. */
export interface Order {
  reference: string;
  amount: number;
  currency: string;
}

/** What every route answers. */
export interface Receipt {
  reference: string;
  status: string;
  note: string;
}

/** The size of an answer's body, unless a load asks for another. */
export const USUAL_BYTES = 100;

const EMPTY_BYTES = JSON.stringify({ reference: '', status: 'succeeded', note: '' }).length;
const fillers = new Map<number, string>();

/** Text that is the same in every process, and that PostgreSQL cannot compress away. */
export function filler(length: number): string {
  let text = fillers.get(length);
  if (text === undefined) {
    text = createHash('shake128', { outputLength: length }).digest('base64url').slice(0, length);
    fillers.set(length, text);
  }
  return text;
}

/** The right answer to an order, `bytes` long as JSON. */
export function receiptFor(reference: string, bytes = USUAL_BYTES): Receipt {
  return { reference, status: 'succeeded', note: filler(bytes - EMPTY_BYTES - reference.length) };
}
