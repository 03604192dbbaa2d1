import { BATCH_PLANS, NO_TABLE_SCANS } from '../migration';
import { heldRow, holdOrSkip, RAISE_LEASE_LOST, skipItem, type Subscript } from './fence';

const retained = (i: Subscript): string =>
  `greatest(k.expires_at, now() + its_retention_ms${i} * interval '1 ms')`;

const completed = (i: Subscript): string => `lease_until = NULL, state = 'completed',
      expires_at = ${retained(i)}, resume_at = NULL, last_error = NULL`;

const answered = (i: Subscript): string => `${completed(i)},
      answer = its_answer${i}, open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL`;

const eraseRecords = (schema: string, i: Subscript): string =>
  `DELETE FROM ${schema}.idempotency_phases WHERE scope = its_scope${i} AND key = its_key${i}`;

/** The routines that end attempts. */
export const settle = (schema: string): string => `
-- Ends the attempt of each owner: all the answers in one statement, and then the rare rest.
CREATE OR REPLACE PROCEDURE ${schema}.idempotency_settle(
  its_scope text[], its_key text[], its_owner uuid[], its_ending text[], its_answer bytea[],
  its_retention_ms bigint[], its_delay_ms integer[], its_error text[], INOUT problems jsonb
) LANGUAGE plpgsql ${BATCH_PLANS} AS $function$
DECLARE
  saved integer[] := '{}';
  held record;
BEGIN
  FOR held IN
    UPDATE ${schema}.idempotency_keys k SET ${answered('[i]')}
    FROM generate_subscripts(its_owner, 1) i, LATERAL (
      SELECT ctid AS place, open_since FROM ${heldRow(schema, '[i]')} SKIP LOCKED
    ) before
    WHERE its_ending[i] = 'answered' AND k.ctid = before.place
    RETURNING i AS item, before.open_since
  LOOP
    saved := array_append(saved, held.item);
    IF held.open_since IS NOT NULL THEN ${eraseRecords(schema, '[held.item]')}; END IF;
  END LOOP;
  IF cardinality(saved) = cardinality(its_owner) THEN RETURN; END IF;

  FOR i IN 1 .. cardinality(its_owner) LOOP
    CONTINUE WHEN i = ANY (saved);
    IF its_ending[i] = 'answered' THEN ${skipItem(schema)}
    END IF;
    ${holdOrSkip(schema)}

    IF its_ending[i] = 'completed' THEN
      UPDATE ${schema}.idempotency_keys k SET ${completed('[i]')} WHERE ctid = held.place;
    ELSIF its_ending[i] = 'freed' AND held.open_since IS NULL THEN
      DELETE FROM ${schema}.idempotency_keys WHERE ctid = held.place;
    ELSE
      UPDATE ${schema}.idempotency_keys k
      SET lease_until = NULL, last_error = its_error[i],
        state = CASE WHEN its_ending[i] = 'parked' AND state = 'open' THEN 'parked' ELSE state END,
        expires_at = CASE WHEN expires_at IS NOT NULL THEN ${retained('[i]')} END,
        resume_at = CASE WHEN its_ending[i] <> 'parked' AND resume_at IS NOT NULL
          THEN now() + its_delay_ms[i] * interval '1 ms' END
      WHERE ctid = held.place;
    END IF;
  END LOOP;
END $function$;

-- Saves one owner's answer, inside its own transaction.
CREATE OR REPLACE PROCEDURE ${schema}.idempotency_answer_or_fail(
  its_scope text, its_key text, its_owner uuid, its_answer bytea, its_retention_ms bigint,
  has_records boolean
) LANGUAGE plpgsql ${NO_TABLE_SCANS} AS $function$
DECLARE
  is_saved boolean;
BEGIN
  -- Under SERIALIZABLE an UPDATE would take a predicate lock on the index page, and conflict with
  -- unrelated keys there. ON CONFLICT finds the row without one. A row that it inserts is undone.
  INSERT INTO ${schema}.idempotency_keys AS k
    (scope, key, fingerprint, owner, attempts, state, created_at)
  VALUES (its_scope, its_key, '', its_owner, 0, 'open', now())
  ON CONFLICT (scope, key) DO UPDATE SET ${answered('')}
    WHERE k.owner = its_owner AND k.lease_until IS NOT NULL
  RETURNING state = 'completed' INTO is_saved;

  IF is_saved IS NOT TRUE THEN ${RAISE_LEASE_LOST}; END IF;
  IF has_records THEN ${eraseRecords(schema, '')}; END IF;
END $function$;`;
