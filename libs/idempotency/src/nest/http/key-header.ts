import { parseItem } from 'structured-headers';
import { IdempotencyKeyInvalidException } from '../exceptions';
import { MAX_KEY_LENGTH } from '../settings';

/** The key in a header's value: quoted as in the IETF draft, or bare as real clients send it. */
export function parseKeyHeader(value: string | string[] | undefined): string | undefined {
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return parseKeyHeader(value.join(', '));
  // Too long even with every character escaped; the check of the length says so.
  if (value.length > 2 * MAX_KEY_LENGTH + 2) return value;
  if (value.startsWith('"')) return parseQuoted(value);
  // Node and proxies join repeated headers like this.
  if (value.includes(', ')) throw new IdempotencyKeyInvalidException('was sent more than once');
  return value;
}

function parseQuoted(value: string): string {
  try {
    return parseItem(value)[0] as string;
  } catch {
    throw new IdempotencyKeyInvalidException('is not one properly quoted string');
  }
}
