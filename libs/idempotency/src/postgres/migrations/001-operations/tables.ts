import { NO_TABLE_SCANS } from '../migration';

/** Keys, renewals and phase records, and what makes a lease live. */
export const tables = (schema: string): string => `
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

CREATE OR REPLACE FUNCTION ${schema}.idempotency_is_renewed(holder uuid) RETURNS boolean
LANGUAGE plpgsql STABLE ${NO_TABLE_SCANS} AS $function$
BEGIN
  RETURN EXISTS (
    SELECT FROM ${schema}.idempotency_renewals WHERE owner = holder AND lease_until > now());
END $function$;

CREATE OR REPLACE FUNCTION ${schema}.idempotency_is_live(lease_until timestamptz, owner uuid) RETURNS boolean
LANGUAGE sql STABLE AS $function$
  SELECT lease_until IS NOT NULL
     AND (lease_until > now() OR ${schema}.idempotency_is_renewed(owner))
$function$;`;
