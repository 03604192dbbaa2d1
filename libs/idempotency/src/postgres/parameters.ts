/** A value for a `$n` placeholder. A buffer travels in PostgreSQL's binary format. */
export type Parameter = string | number | boolean | Buffer | null | undefined;

const BYTEA_OID = 17;
const TEXT_OID = 25;
const ARRAY_HEADER_BYTES = 20;

/** A `text[]` parameter. */
export function textArray(items: readonly (string | null | undefined)[]): Buffer {
  return binaryArray(TEXT_OID, items);
}

/** A `bytea[]` parameter. */
export function bytesArray(items: readonly (Buffer | null | undefined)[]): Buffer {
  return binaryArray(BYTEA_OID, items);
}

/** An array parameter of numbers, or of UUIDs that the library made: neither needs quoting. */
export function plainArray(items: readonly (number | string | undefined)[]): string {
  return `{${items.map((item) => item ?? 'NULL').join(',')}}`;
}

// pg would send arrays as text: every answer in hex, and every string escaped.
function binaryArray(oid: number, items: readonly (string | Buffer | null | undefined)[]): Buffer {
  let size = ARRAY_HEADER_BYTES;
  for (const item of items) size += 4 + (item == null ? 0 : Buffer.byteLength(item));

  const array = Buffer.allocUnsafe(size);
  array.writeInt32BE(1, 0); // dimensions
  array.writeInt32BE(1, 4); // may hold nulls
  array.writeInt32BE(oid, 8);
  array.writeInt32BE(items.length, 12);
  array.writeInt32BE(1, 16); // first index

  let offset = ARRAY_HEADER_BYTES;
  for (const item of items) {
    const start = offset + 4;
    const length =
      item == null
        ? -1
        : typeof item === 'string'
          ? array.write(item, start)
          : item.copy(array, start);
    array.writeInt32BE(length, offset);
    offset = start + Math.max(length, 0);
  }
  return array;
}
