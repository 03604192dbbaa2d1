import { LEASE_LOST } from '../sql-errors';
import { type Migration, NO_TABLE_SCANS } from './migration';

const tables = (schema: string): string => `
CREATE TABLE ${schema}.idempotency_keys (
  created_at   timestamptz NOT NULL,
  expires_at   timestamptz,          -- null while the operation has phases and is not completed
  lease_until  timestamptz,          -- null once the owner's attempt has ended
  open_since   timestamptz,          -- set while the operation has phase records
  resume_at    timestamptz,          -- when the completer may look at it
  retention_ms bigint,               -- for the completer, which has no handler's options
  owner        uuid NOT NULL,
  attempts     integer NOT NULL,
  scope        text COLLATE "C" NOT NULL,
  key          text COLLATE "C" NOT NULL,
  state        text NOT NULL,        -- open, completed or parked
  fingerprint  bytea NOT NULL,
  entry        text,
  arguments    bytea,
  last_error   text,
  answer       bytea,
  PRIMARY KEY (scope, key)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE INDEX idempotency_keys_expires_at ON ${schema}.idempotency_keys (expires_at)
  WHERE expires_at IS NOT NULL;
CREATE INDEX idempotency_keys_resume_at ON ${schema}.idempotency_keys (resume_at)
  WHERE resume_at IS NOT NULL;
CREATE INDEX idempotency_keys_unfinished ON ${schema}.idempotency_keys (open_since)
  WHERE expires_at IS NULL;

-- Apart from the keys: an update there would fail the commit of a long REPEATABLE READ phase.
CREATE TABLE ${schema}.idempotency_renewals (
  owner       uuid PRIMARY KEY,
  lease_until timestamptz NOT NULL
);

-- Rows are only added, and go when the answer is saved.
CREATE TABLE ${schema}.idempotency_phases (
  recorded_at timestamptz NOT NULL,
  attempt     integer NOT NULL,
  scope       text COLLATE "C" NOT NULL,
  key         text COLLATE "C" NOT NULL,
  name        text COLLATE "C" NOT NULL,
  kind        text COLLATE "C" NOT NULL,
  content     bytea,
  PRIMARY KEY (scope, key, name, kind, attempt)
);

CREATE FUNCTION ${schema}.idempotency_is_renewed(holder uuid) RETURNS boolean
LANGUAGE plpgsql STABLE ${NO_TABLE_SCANS} AS $function$
BEGIN
  RETURN EXISTS (
    SELECT FROM ${schema}.idempotency_renewals WHERE owner = holder AND lease_until > now());
END $function$;

CREATE FUNCTION ${schema}.idempotency_is_live(lease_until timestamptz, owner uuid) RETURNS boolean
LANGUAGE sql STABLE AS $function$
  SELECT lease_until IS NOT NULL
     AND (lease_until > now() OR ${schema}.idempotency_is_renewed(owner))
$function$;`;

const claim = (schema: string): string => `
-- Returns a row for each item that it did not claim; one without a fingerprint lost a race.
CREATE FUNCTION ${schema}.idempotency_claim(
  scopes text[], keys text[], fingerprints bytea[], owners uuid[],
  leases_ms integer[], retentions_ms bigint[], max_inline_bytes integer
) RETURNS TABLE (
  item integer, fingerprint bytea, live boolean, expired boolean, answered boolean, answer bytea
) LANGUAGE plpgsql ${NO_TABLE_SCANS} AS $function$
DECLARE
  known record;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    -- Reading first means that a locked row is never waited for.
    SELECT k.owner, k.fingerprint, k.lease_until, k.expires_at, k.answer INTO known
    FROM ${schema}.idempotency_keys k WHERE scope = scopes[i] AND key = keys[i];

    IF NOT FOUND THEN
      INSERT INTO ${schema}.idempotency_keys
        (scope, key, fingerprint, owner, attempts, state, created_at, lease_until, expires_at)
      VALUES (scopes[i], keys[i], fingerprints[i], owners[i], 1, 'open', now(),
        now() + leases_ms[i] * interval '1 ms',
        -- A thousandth more, so that saving a quick answer changes no indexed column.
        now() + retentions_ms[i] * interval '1.001 ms')
      ON CONFLICT DO NOTHING;
      CONTINUE WHEN FOUND;
    END IF;
    -- A claim that is sent again after a lost connection finds its own owner.
    CONTINUE WHEN known.owner = owners[i];

    item := i;
    fingerprint := known.fingerprint;
    live := ${schema}.idempotency_is_live(known.lease_until, known.owner);
    expired := coalesce(known.expires_at <= now(), false);
    answered := known.answer IS NOT NULL;
    answer := CASE WHEN octet_length(known.answer) <= max_inline_bytes THEN known.answer END;
    RETURN NEXT;
  END LOOP;
END $function$;`;

/**
 * The fence, for item `i` of a procedure below: it locks the key's row into `held`, or else notes a
 * problem and goes on to the next item. Inside an application's transaction it waits for the lock
 * and raises an error, which fails that transaction.
 */
const fence = (schema: string): string => {
  const row = `${schema}.idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]`;
  const lock = `SELECT ctid AS place, attempts, open_since INTO held FROM ${row}
        AND lease_until IS NOT NULL FOR NO KEY UPDATE`;
  return `IF in_transaction THEN
      ${lock};
      IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = '${LEASE_LOST}'; END IF;
    ELSE
      ${lock} SKIP LOCKED;
    END IF;
    IF NOT FOUND THEN
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce(
        (SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END FROM ${row}), 'lost'));
      CONTINUE;
    END IF;`;
};

const record = (schema: string): string => `
-- Adds the phase records from first_records[i] up to first_records[i + 1] for each owner i.
CREATE PROCEDURE ${schema}.idempotency_record(
  scopes text[], keys text[], owners uuid[], entries text[], argument_lists bytea[],
  retentions_ms bigint[], delays_ms integer[], first_records integer[],
  names text[], kinds text[], contents bytea[], in_transaction boolean, INOUT problems jsonb
) LANGUAGE plpgsql ${NO_TABLE_SCANS} AS $function$
DECLARE
  held record;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    ${fence(schema)}

    IF held.open_since IS NULL THEN
      UPDATE ${schema}.idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = retentions_ms[i],
        entry = entries[i], arguments = argument_lists[i],
        resume_at = greatest(lease_until, now()) + delays_ms[i] * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN first_records[i] .. first_records[i + 1] - 1 LOOP
      INSERT INTO ${schema}.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (scopes[i], keys[i], names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END LOOP;
END $function$;`;

const settle = (schema: string): string => `
-- Ends the attempt of each owner.
CREATE PROCEDURE ${schema}.idempotency_settle(
  scopes text[], keys text[], owners uuid[], endings text[], answers bytea[],
  retentions_ms bigint[], delays_ms integer[], errors text[], in_transaction boolean,
  INOUT problems jsonb
) LANGUAGE plpgsql ${NO_TABLE_SCANS} AS $function$
DECLARE
  held record;
  retained_until timestamptz;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    IF in_transaction AND current_setting('transaction_isolation') = 'serializable' THEN
      -- A lookup would take a predicate lock on the index page, and conflict with unrelated keys
      -- there. ON CONFLICT finds the row without one. A row that it inserts has no lease.
      INSERT INTO ${schema}.idempotency_keys AS k
        (scope, key, fingerprint, owner, attempts, state, created_at)
      VALUES (scopes[i], keys[i], '', owners[i], 0, 'open', now())
      ON CONFLICT (scope, key) DO UPDATE SET attempts = k.attempts WHERE k.owner = owners[i]
      RETURNING ctid AS place, open_since, lease_until INTO held;
      IF held.lease_until IS NULL THEN RAISE 'The lease is lost' USING ERRCODE = '${LEASE_LOST}'; END IF;
    ELSE
      ${fence(schema)}
    END IF;

    retained_until := now() + retentions_ms[i] * interval '1 ms';
    IF endings[i] = 'answered' THEN
      UPDATE ${schema}.idempotency_keys
      SET lease_until = NULL, state = 'completed', expires_at = greatest(expires_at, retained_until),
        answer = answers[i], resume_at = NULL, last_error = NULL,
        open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL
      WHERE ctid = held.place;
      IF held.open_since IS NOT NULL THEN
        DELETE FROM ${schema}.idempotency_phases WHERE scope = scopes[i] AND key = keys[i];
      END IF;
    ELSIF endings[i] = 'completed' THEN
      UPDATE ${schema}.idempotency_keys
      SET lease_until = NULL, state = 'completed', expires_at = greatest(expires_at, retained_until),
        resume_at = NULL, last_error = NULL
      WHERE ctid = held.place;
    ELSIF endings[i] = 'freed' AND held.open_since IS NULL THEN
      DELETE FROM ${schema}.idempotency_keys WHERE ctid = held.place;
    ELSE
      UPDATE ${schema}.idempotency_keys
      SET lease_until = NULL, last_error = errors[i],
        state = CASE WHEN endings[i] = 'parked' AND state = 'open' THEN 'parked' ELSE state END,
        expires_at = CASE WHEN expires_at IS NOT NULL THEN greatest(expires_at, retained_until) END,
        resume_at = CASE WHEN endings[i] <> 'parked' AND resume_at IS NOT NULL
          THEN now() + delays_ms[i] * interval '1 ms' END
      WHERE ctid = held.place;
    END IF;
  END LOOP;
END $function$;`;

/** Keys, renewals and phase records, and the three routines that requests call. */
export const OPERATIONS: Migration = {
  version: 1,
  sql: (schema) => [tables, claim, record, settle].map((part) => part(schema)).join('\n'),
};
