import { NO_TABLE_SCANS } from '../migration';
import { heldRow, holdOrSkip, RAISE_LEASE_LOST, type Subscript } from './fence';

/** Adds the records in a range to the operation in `held`. Its first keeps it from expiring. */
const addRecords = (schema: string, i: Subscript, range: string): string => `
    IF held.open_since IS NULL THEN
      UPDATE ${schema}.idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = its_retention_ms${i},
        entry = its_entry${i}, arguments = its_arguments${i},
        resume_at = greatest(lease_until, now()) + its_delay_ms${i} * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN ${range} LOOP
      INSERT INTO ${schema}.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (its_scope${i}, its_key${i}, names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;`;

/** The routines that add phase records. */
export const record = (schema: string): string => `
-- Adds the records from first_records[i] up to first_records[i + 1] for each owner i.
CREATE OR REPLACE PROCEDURE ${schema}.idempotency_record(
  its_scope text[], its_key text[], its_owner uuid[], its_entry text[], its_arguments bytea[],
  its_retention_ms bigint[], its_delay_ms integer[], first_records integer[],
  names text[], kinds text[], contents bytea[], INOUT problems jsonb
) LANGUAGE plpgsql ${NO_TABLE_SCANS} AS $function$
DECLARE
  held record;
BEGIN
  FOR i IN 1 .. cardinality(its_owner) LOOP ${holdOrSkip(schema)}
    ${addRecords(schema, '[i]', 'first_records[i] .. first_records[i + 1] - 1')}
  END LOOP;
END $function$;

-- The same for one owner, inside its own transaction. Without records it is only the fence.
CREATE OR REPLACE PROCEDURE ${schema}.idempotency_record_or_fail(
  its_scope text, its_key text, its_owner uuid, its_entry text, its_arguments bytea,
  its_retention_ms bigint, its_delay_ms integer, names text[], kinds text[], contents bytea[]
) LANGUAGE plpgsql ${NO_TABLE_SCANS} AS $function$
DECLARE
  held record;
BEGIN
  SELECT ctid AS place, attempts, open_since INTO held FROM ${heldRow(schema, '')};
  IF NOT FOUND THEN ${RAISE_LEASE_LOST}; END IF;
  IF cardinality(names) > 0 THEN ${addRecords(schema, '', '1 .. cardinality(names)')}
  END IF;
END $function$;`;
