/** Keys, renewals and phase records. Migration 3 replaces its routines for all but 0.1.0. */
export const OPERATIONS = `
CREATE TABLE public.idempotency_keys (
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

CREATE INDEX idempotency_keys_expires_at ON public.idempotency_keys (expires_at)
  WHERE expires_at IS NOT NULL;
CREATE INDEX idempotency_keys_resume_at ON public.idempotency_keys (resume_at)
  WHERE resume_at IS NOT NULL;
CREATE INDEX idempotency_keys_unfinished ON public.idempotency_keys (open_since)
  WHERE expires_at IS NULL;

-- Apart from the keys: an update there would fail the commit of a long REPEATABLE READ phase.
CREATE TABLE public.idempotency_renewals (
  owner       uuid PRIMARY KEY,
  lease_until timestamptz NOT NULL
);

-- Rows are only added, and go when the answer is saved.
CREATE TABLE public.idempotency_phases (
  recorded_at timestamptz NOT NULL,
  attempt     integer NOT NULL,
  scope       text COLLATE "C" NOT NULL,
  key         text COLLATE "C" NOT NULL,
  name        text COLLATE "C" NOT NULL,
  kind        text COLLATE "C" NOT NULL,
  content     bytea,
  PRIMARY KEY (scope, key, name, kind, attempt)
);

CREATE OR REPLACE FUNCTION public.idempotency_is_renewed(holder uuid) RETURNS boolean
LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $function$
BEGIN
  RETURN EXISTS (
    SELECT FROM public.idempotency_renewals WHERE owner = holder AND lease_until > now());
END $function$;

CREATE OR REPLACE FUNCTION public.idempotency_is_live(lease_until timestamptz, owner uuid) RETURNS boolean
LANGUAGE sql STABLE AS $function$
  SELECT lease_until IS NOT NULL
     AND (lease_until > now() OR public.idempotency_is_renewed(owner))
$function$;

-- Returns a row for each item that it did not claim; without a fingerprint if the key has just gone.
CREATE OR REPLACE FUNCTION public.idempotency_claim(
  its_scope text[], its_key text[], its_fingerprint bytea[], its_owner uuid[],
  its_lease_ms integer[], its_retention_ms bigint[], max_inline_bytes integer
) RETURNS TABLE (
  item integer, fingerprint bytea, live boolean, expired boolean, answered boolean, answer bytea
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE
  claimed integer;
BEGIN
  INSERT INTO public.idempotency_keys
    (scope, key, fingerprint, owner, attempts, state, created_at, lease_until, expires_at)
  SELECT its_scope[i], its_key[i], its_fingerprint[i], its_owner[i], 1, 'open', now(),
    now() + its_lease_ms[i] * interval '1 ms',
    -- A thousandth more, so that saving a quick answer changes no indexed column.
    now() + its_retention_ms[i] * interval '1.001 ms'
  FROM generate_subscripts(its_owner, 1) i
  -- Reading first means that a locked row is never waited for.
  WHERE (
    SELECT true FROM public.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i]
  ) IS NULL
  ON CONFLICT DO NOTHING;

  GET DIAGNOSTICS claimed = ROW_COUNT;
  IF claimed = cardinality(its_owner) THEN RETURN; END IF;

  RETURN QUERY
  SELECT i, k.fingerprint, public.idempotency_is_live(k.lease_until, k.owner),
    coalesce(k.expires_at <= now(), false), k.answer IS NOT NULL,
    CASE WHEN octet_length(k.answer) <= max_inline_bytes THEN k.answer END
  FROM generate_subscripts(its_owner, 1) i LEFT JOIN LATERAL (
    -- The limit keeps this a lookup for each item, whatever the planner thinks of the table's size.
    SELECT * FROM public.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i] LIMIT 1
  ) k ON true
  -- A claim that is sent again after a lost connection also finds its own owner.
  WHERE k.owner IS DISTINCT FROM its_owner[i];
END $function$;

-- Adds the records from first_records[i] up to first_records[i + 1] for each owner i.
CREATE OR REPLACE PROCEDURE public.idempotency_record(
  its_scope text[], its_key text[], its_owner uuid[], its_entry text[], its_arguments bytea[],
  its_retention_ms bigint[], its_delay_ms integer[], first_records integer[],
  names text[], kinds text[], contents bytea[], INOUT problems jsonb
) LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE
  held record;
BEGIN
  FOR i IN 1 .. cardinality(its_owner) LOOP 
    SELECT ctid AS place, attempts, open_since INTO held FROM public.idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN 
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM public.idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
      CONTINUE;
    END IF;
    
    IF held.open_since IS NULL THEN
      UPDATE public.idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = its_retention_ms[i],
        entry = its_entry[i], arguments = its_arguments[i],
        resume_at = greatest(lease_until, now()) + its_delay_ms[i] * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN first_records[i] .. first_records[i + 1] - 1 LOOP
      INSERT INTO public.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (its_scope[i], its_key[i], names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END LOOP;
END $function$;

-- The same for one owner, inside its own transaction. Without records it is only the fence.
CREATE OR REPLACE PROCEDURE public.idempotency_record_or_fail(
  its_scope text, its_key text, its_owner uuid, its_entry text, its_arguments bytea,
  its_retention_ms bigint, its_delay_ms integer, names text[], kinds text[], contents bytea[]
) LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE
  held record;
BEGIN
  SELECT ctid AS place, attempts, open_since INTO held FROM public.idempotency_keys
      WHERE scope = its_scope AND key = its_key AND owner = its_owner
        AND lease_until IS NOT NULL FOR NO KEY UPDATE;
  IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
  IF cardinality(names) > 0 THEN 
    IF held.open_since IS NULL THEN
      UPDATE public.idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = its_retention_ms,
        entry = its_entry, arguments = its_arguments,
        resume_at = greatest(lease_until, now()) + its_delay_ms * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN 1 .. cardinality(names) LOOP
      INSERT INTO public.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (its_scope, its_key, names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END IF;
END $function$;

-- Ends the attempt of each owner: all the answers in one statement, and then the rare rest.
CREATE OR REPLACE PROCEDURE public.idempotency_settle(
  its_scope text[], its_key text[], its_owner uuid[], its_ending text[], its_answer bytea[],
  its_retention_ms bigint[], its_delay_ms integer[], its_error text[], INOUT problems jsonb
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE
  saved integer[] := '{}';
  held record;
BEGIN
  FOR held IN
    UPDATE public.idempotency_keys k SET lease_until = NULL, state = 'completed',
      expires_at = greatest(k.expires_at, now() + its_retention_ms[i] * interval '1 ms'), resume_at = NULL, last_error = NULL,
      answer = its_answer[i], open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL
    FROM generate_subscripts(its_owner, 1) i, LATERAL (
      SELECT ctid AS place, open_since FROM public.idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED
    ) before
    WHERE its_ending[i] = 'answered' AND k.ctid = before.place
    RETURNING i AS item, before.open_since
  LOOP
    saved := array_append(saved, held.item);
    IF held.open_since IS NOT NULL THEN DELETE FROM public.idempotency_phases WHERE scope = its_scope[held.item] AND key = its_key[held.item]; END IF;
  END LOOP;
  IF cardinality(saved) = cardinality(its_owner) THEN RETURN; END IF;

  FOR i IN 1 .. cardinality(its_owner) LOOP
    CONTINUE WHEN i = ANY (saved);
    IF its_ending[i] = 'answered' THEN 
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM public.idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
      CONTINUE;
    END IF;
    
    SELECT ctid AS place, attempts, open_since INTO held FROM public.idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN 
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM public.idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
      CONTINUE;
    END IF;

    IF its_ending[i] = 'completed' THEN
      UPDATE public.idempotency_keys k SET lease_until = NULL, state = 'completed',
      expires_at = greatest(k.expires_at, now() + its_retention_ms[i] * interval '1 ms'), resume_at = NULL, last_error = NULL WHERE ctid = held.place;
    ELSIF its_ending[i] = 'freed' AND held.open_since IS NULL THEN
      DELETE FROM public.idempotency_keys WHERE ctid = held.place;
    ELSE
      UPDATE public.idempotency_keys k
      SET lease_until = NULL, last_error = its_error[i],
        state = CASE WHEN its_ending[i] = 'parked' AND state = 'open' THEN 'parked' ELSE state END,
        expires_at = CASE WHEN expires_at IS NOT NULL THEN greatest(k.expires_at, now() + its_retention_ms[i] * interval '1 ms') END,
        resume_at = CASE WHEN its_ending[i] <> 'parked' AND resume_at IS NOT NULL
          THEN now() + its_delay_ms[i] * interval '1 ms' END
      WHERE ctid = held.place;
    END IF;
  END LOOP;
END $function$;

-- Saves one owner's answer, inside its own transaction.
CREATE OR REPLACE PROCEDURE public.idempotency_answer_or_fail(
  its_scope text, its_key text, its_owner uuid, its_answer bytea, its_retention_ms bigint,
  has_records boolean
) LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE
  is_saved boolean;
BEGIN
  -- Under SERIALIZABLE an UPDATE would take a predicate lock on the index page, and conflict with
  -- unrelated keys there. ON CONFLICT finds the row without one. A row that it inserts is undone.
  INSERT INTO public.idempotency_keys AS k
    (scope, key, fingerprint, owner, attempts, state, created_at)
  VALUES (its_scope, its_key, '', its_owner, 0, 'open', now())
  ON CONFLICT (scope, key) DO UPDATE SET lease_until = NULL, state = 'completed',
      expires_at = greatest(k.expires_at, now() + its_retention_ms * interval '1 ms'), resume_at = NULL, last_error = NULL,
      answer = its_answer, open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL
    WHERE k.owner = its_owner AND k.lease_until IS NOT NULL
  RETURNING state = 'completed' INTO is_saved;

  IF is_saved IS NOT TRUE THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
  IF has_records THEN DELETE FROM public.idempotency_phases WHERE scope = its_scope AND key = its_key; END IF;
END $function$;`;
