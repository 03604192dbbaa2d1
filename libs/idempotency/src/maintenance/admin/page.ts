import { IdempotencyAdminError } from './contract';

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 1000;

/** Asks for one page of a list. */
export interface PageRequest {
  /** From 1 to 1,000. Default: 50. */
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

/** One page of a list, oldest first. */
export interface Page<Item> {
  items: Item[];
  /** Pass it as `after` for the next page. Null on the last one. */
  next: string | null;
}

/** The values that a list is sorted by. The first is a whole number. */
export type Position = string[];

/** Reads one page. It starts at a position, not an offset, so the last is as quick as the first. */
export async function readPage<Item>(
  { limit = DEFAULT_LIMIT, after }: PageRequest,
  read: (limit: number, after?: Position) => Promise<[Item, Position][]>,
): Promise<Page<Item>> {
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT) {
    const message = `The "limit" must be a whole number from 1 to ${MAX_LIMIT}.`;
    throw new IdempotencyAdminError('invalid', message);
  }
  const rows = await read(limit + 1, after === undefined ? undefined : decode(after));
  return {
    items: rows.slice(0, limit).map(([item]) => item),
    next: rows.length > limit ? encode(rows[limit - 1][1]) : null,
  };
}

function encode(position: Position): string {
  return Buffer.from(position.join('\0')).toString('base64url');
}

function decode(cursor: string): Position {
  const position = Buffer.from(String(cursor), 'base64url').toString().split('\0');
  if (/^\d{1,16}$/.test(position[0]) && encode(position) === cursor) return position;
  throw new IdempotencyAdminError('invalid', '"after" must be the "next" of an earlier page.');
}
