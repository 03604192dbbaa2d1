import { LEASE_LOST } from '../../sql-errors';

/** Follows a parameter's name: `[i]` in a routine for a batch, and nothing in one for one owner. */
export type Subscript = `[${string}]` | '';

const ownRow = (schema: string, i: Subscript): string => `${schema}.idempotency_keys
      WHERE scope = its_scope${i} AND key = its_key${i} AND owner = its_owner${i}`;

/** The end of a `SELECT` that locks the key's row, if the owner's attempt has not ended. */
export const heldRow = (schema: string, i: Subscript): string => `${ownRow(schema, i)}
        AND lease_until IS NOT NULL FOR NO KEY UPDATE`;

/** Fails the transaction of an owner that is one no more. */
export const RAISE_LEASE_LOST = `RAISE 'The lease is lost' USING ERRCODE = '${LEASE_LOST}'`;

/** Notes why item `i` of a batch could not be written, and goes on to the next. */
export const skipItem = (schema: string): string => `
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM ${ownRow(schema, '[i]')}), 'lost'));
      CONTINUE;`;

/** Locks the row of item `i` into `held`, or else skips the item. It waits for no other lock. */
export const holdOrSkip = (schema: string): string => `
    SELECT ctid AS place, attempts, open_since INTO held FROM ${heldRow(schema, '[i]')} SKIP LOCKED;
    IF NOT FOUND THEN ${skipItem(schema)}
    END IF;`;
