import { LEASE_LOST } from '../sql-errors';
import { INDEX_PLANS_ONLY, type Migration } from './migration';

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
LANGUAGE plpgsql STABLE ${INDEX_PLANS_ONLY} AS $function$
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
  item bigint, fingerprint bytea, live boolean, expired boolean, answered boolean, answer bytea
) LANGUAGE plpgsql ${INDEX_PLANS_ONLY} AS $function$
#variable_conflict use_column
BEGIN
  RETURN QUERY
  -- Reading first means that a locked row is never waited for.
  WITH asked AS MATERIALIZED (
    SELECT a.*, k.*
    FROM unnest(scopes, keys, fingerprints, owners, leases_ms, retentions_ms)
      WITH ORDINALITY AS a (scope, key, new_fingerprint, new_owner, lease_ms, retention_ms, item)
    LEFT JOIN LATERAL (
      SELECT owner, fingerprint, lease_until, expires_at, answer
      FROM ${schema}.idempotency_keys WHERE scope = a.scope AND key = a.key LIMIT 1
    ) k ON true
  ), claimed AS (
    INSERT INTO ${schema}.idempotency_keys
      (scope, key, fingerprint, owner, attempts, state, created_at, lease_until, expires_at)
    SELECT scope, key, new_fingerprint, new_owner, 1, 'open', now(),
      now() + lease_ms * interval '1 ms',
      -- A thousandth more, so that saving a quick answer changes no indexed column.
      now() + retention_ms * interval '1.001 ms'
    FROM asked WHERE owner IS NULL
    -- Sorted, so that two instances with overlapping batches lock rows in the same order.
    ORDER BY scope COLLATE "C", key COLLATE "C"
    ON CONFLICT DO NOTHING
    RETURNING owner
  )
  SELECT item, fingerprint, ${schema}.idempotency_is_live(lease_until, owner),
    coalesce(expires_at <= now(), false), answer IS NOT NULL,
    CASE WHEN octet_length(answer) <= max_inline_bytes THEN answer END
  FROM asked
  -- A claim that is sent again after a lost connection finds its own owner.
  WHERE owner IS DISTINCT FROM new_owner AND new_owner NOT IN (SELECT owner FROM claimed);
END $function$;`;

const record = (schema: string): string => `
-- Adds phase records for their owners, and returns a row for each that it could not add. Inside a
-- phase's own transaction it waits for the key's lock, and raises an error in place of a row.
CREATE FUNCTION ${schema}.idempotency_record(
  scopes text[], keys text[], owners uuid[], entries text[], argument_lists bytea[],
  retentions_ms bigint[], delays_ms integer[], names text[], kinds text[], contents bytea[],
  in_transaction boolean
) RETURNS TABLE (item integer, problem text) LANGUAGE plpgsql ${INDEX_PLANS_ONLY} AS $function$
DECLARE
  held record;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    IF owners[i] IS DISTINCT FROM owners[i - 1] THEN
      IF in_transaction THEN
        SELECT attempts, open_since INTO held FROM ${schema}.idempotency_keys
        WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i] AND lease_until IS NOT NULL
        FOR NO KEY UPDATE;
        IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = '${LEASE_LOST}'; END IF;
      ELSE
        SELECT attempts, open_since INTO held FROM ${schema}.idempotency_keys
        WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i] AND lease_until IS NOT NULL
        FOR NO KEY UPDATE SKIP LOCKED;
      END IF;

      problem := NULL;
      IF NOT FOUND THEN
        problem := CASE WHEN EXISTS (
          SELECT FROM ${schema}.idempotency_keys
          WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]
            AND lease_until IS NOT NULL
        ) THEN 'busy' ELSE 'lost' END;
      ELSIF held.open_since IS NULL THEN
        UPDATE ${schema}.idempotency_keys
        SET open_since = now(), expires_at = NULL, retention_ms = retentions_ms[i],
          entry = entries[i], arguments = argument_lists[i],
          resume_at = greatest(lease_until, now()) + delays_ms[i] * interval '1 ms'
        WHERE scope = scopes[i] AND key = keys[i];
      END IF;
    END IF;

    IF problem IS NULL THEN
      INSERT INTO ${schema}.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (scopes[i], keys[i], names[i], kinds[i], held.attempts, contents[i], clock_timestamp())
      ON CONFLICT DO NOTHING;
    ELSE
      item := i;
      RETURN NEXT;
    END IF;
  END LOOP;
END $function$;`;

const settle = (schema: string): string => `
-- Ends attempts for their owners, and returns a row for each that it could not end. Inside a
-- handler's own transaction it waits for the key's lock, and raises an error in place of a row.
CREATE FUNCTION ${schema}.idempotency_settle(
  scopes text[], keys text[], owners uuid[], endings text[], answers bytea[],
  retentions_ms bigint[], delays_ms integer[], errors text[], in_transaction boolean
) RETURNS TABLE (item integer, problem text) LANGUAGE plpgsql ${INDEX_PLANS_ONLY} AS $function$
DECLARE
  settled bigint[];
  with_spent_records bigint[];
BEGIN
  IF in_transaction THEN
    PERFORM FROM ${schema}.idempotency_keys WHERE scope = scopes[1] AND key = keys[1]
    FOR NO KEY UPDATE;
  END IF;

  WITH updated AS (
    UPDATE ${schema}.idempotency_keys k SET
      lease_until = NULL,
      answer = a.answer,
      last_error = a.error,
      state = CASE
        WHEN a.ending IN ('answered', 'completed') THEN 'completed'
        WHEN a.ending = 'parked' AND k.state = 'open' THEN 'parked'
        ELSE k.state END,
      expires_at = CASE
        WHEN a.ending IN ('answered', 'completed') OR k.expires_at IS NOT NULL
        THEN greatest(k.expires_at, now() + a.retention_ms * interval '1 ms') END,
      resume_at = CASE
        WHEN a.ending IN ('released', 'freed') AND k.resume_at IS NOT NULL
        THEN now() + a.delay_ms * interval '1 ms' END,
      open_since = CASE WHEN a.answer IS NULL THEN k.open_since END,
      retention_ms = CASE WHEN a.answer IS NULL THEN k.retention_ms END,
      entry = CASE WHEN a.answer IS NULL THEN k.entry END,
      arguments = CASE WHEN a.answer IS NULL THEN k.arguments END
    FROM unnest(scopes, keys, owners, endings, answers, retentions_ms, delays_ms, errors)
        WITH ORDINALITY AS a (scope, key, owner, ending, answer, retention_ms, delay_ms, error, n),
      LATERAL (
        SELECT ctid AS place, open_since FROM ${schema}.idempotency_keys
        WHERE scope = a.scope AND key = a.key AND owner = a.owner AND lease_until IS NOT NULL
        FOR NO KEY UPDATE SKIP LOCKED
      ) held
    WHERE k.ctid = held.place
    RETURNING a.n, held.open_since IS NOT NULL AND a.answer IS NOT NULL AS spent
  )
  SELECT coalesce(array_agg(n), '{}'), array_agg(n) FILTER (WHERE spent)
  INTO settled, with_spent_records FROM updated;

  IF with_spent_records IS NOT NULL THEN
    DELETE FROM ${schema}.idempotency_phases p
    USING unnest(scopes, keys) WITH ORDINALITY AS a (scope, key, n),
      LATERAL (
        SELECT ctid AS place FROM ${schema}.idempotency_phases
        WHERE scope = a.scope AND key = a.key OFFSET 0
      ) spent
    WHERE a.n = ANY (with_spent_records) AND p.ctid = spent.place;
  END IF;

  IF cardinality(settled) = cardinality(owners) AND 'freed' <> ALL (endings) THEN RETURN; END IF;
  IF in_transaction THEN RAISE 'The lease is lost' USING ERRCODE = '${LEASE_LOST}'; END IF;

  FOR i IN 1 .. cardinality(owners) LOOP
    IF i <> ALL (settled) THEN
      -- No problem if this very attempt has ended: the statement was sent a second time.
      SELECT CASE WHEN owner <> owners[i] THEN 'lost' WHEN lease_until IS NOT NULL THEN 'busy' END
      INTO problem FROM ${schema}.idempotency_keys WHERE scope = scopes[i] AND key = keys[i];
      IF NOT FOUND AND endings[i] <> 'freed' THEN problem := 'lost'; END IF;
      item := i;
      IF problem IS NOT NULL THEN RETURN NEXT; END IF;
    ELSIF endings[i] = 'freed' THEN
      DELETE FROM ${schema}.idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND open_since IS NULL;
    END IF;
  END LOOP;
END $function$;`;

/** Keys, renewals and phase records, and the three functions that requests call. */
export const OPERATIONS: Migration = {
  version: 1,
  sql: (schema) => [tables, claim, record, settle].map((part) => part(schema)).join('\n'),
};
