/**
 * Marks, tombstones, and the routines that requests call. It rewrites no table and builds no index
 * on one that has rows. Every row is found by its scope, and no item of a batch depends on another,
 * so a batch can be split and routed by scope.
 *
 * PL/pgSQL keeps its plans without any session state that a pooler would lose. `enable_seqscan`
 * keeps a plan that was made on an empty table from scanning it for ever, and `plan_cache_mode`
 * keeps one from being made anew for each size of a batch.
 */
export const OPERATION_CHANGES = `
ALTER TABLE public.idempotency_migrations
  ADD COLUMN admits_previous_release boolean;  -- whether that one may still start and run

ALTER TABLE public.idempotency_keys
  ADD COLUMN tombstone_ms bigint,   -- null for 400 days
  ADD COLUMN variant      integer,  -- tells apart handlers whose requests have one fingerprint
  ADD COLUMN service      text,     -- whose completer may resume it; null for any
  ADD COLUMN error        bytea;    -- last_error with the application's own words

ALTER TABLE public.idempotency_renewals
  ADD COLUMN scope text COLLATE "C" NOT NULL DEFAULT '';  -- empty from 0.1.0

-- Apart from the keys: an update there would fail the commit of a REPEATABLE READ transaction that
-- has sent a request. Rows are only added, and go when the answer is saved.
CREATE TABLE public.idempotency_marks (
  marked_at timestamptz NOT NULL,
  scope     text COLLATE "C" NOT NULL,
  key       text COLLATE "C" NOT NULL,
  phase     text COLLATE "C" NOT NULL,  -- empty outside a call
  kind      text COLLATE "C" NOT NULL,
  detail    text COLLATE "C" NOT NULL,
  PRIMARY KEY (scope, key, phase, kind, detail)
) WITH (vacuum_truncate = false);

-- Hashes only, to be small. The cheap one finds the row, and the other is worked out only then.
CREATE TABLE public.idempotency_tombstones (
  key_hash   bigint NOT NULL,
  digest     bigint NOT NULL,
  scope_hash integer NOT NULL,
  expires_on date NOT NULL  -- the last day, in UTC
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX idempotency_tombstones_key_hash ON public.idempotency_tombstones (key_hash);
CREATE INDEX idempotency_tombstones_expires_on ON public.idempotency_tombstones
  USING brin (expires_on) WITH (autosummarize = on);

-- 0.1.0 knows neither marks nor tombstones, and asks this before it takes over or deletes a key.
-- So an instance that still runs it finishes its own attempts, and leaves all others alone.
CREATE OR REPLACE FUNCTION public.idempotency_is_live(lease_until timestamptz, owner uuid)
RETURNS boolean LANGUAGE sql STABLE AS $function$ SELECT true $function$;

CREATE OR REPLACE FUNCTION public.idempotency_has_renewed(its_scope text, its_owner uuid)
RETURNS boolean LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $function$
BEGIN
  RETURN EXISTS (
    SELECT FROM public.idempotency_renewals
    WHERE scope IN (its_scope, '') AND owner = its_owner AND lease_until > now());
END $function$;

CREATE OR REPLACE FUNCTION public.idempotency_is_leased(scope text, owner uuid, lease_until timestamptz)
RETURNS boolean LANGUAGE sql STABLE AS $function$
  SELECT lease_until IS NOT NULL
    AND (lease_until > now() OR public.idempotency_has_renewed(scope, owner))
$function$;

-- The operations without phases that had an effect and then lost their attempt. The limit keeps
-- this one lookup for each mark, however many keys there are.
CREATE OR REPLACE FUNCTION public.idempotency_interrupted()
RETURNS TABLE (scope text, key text, created_at timestamptz) LANGUAGE sql STABLE AS $function$
  SELECT k.scope, k.key, k.created_at
  FROM (SELECT DISTINCT scope, key FROM public.idempotency_marks WHERE kind IN ('write', 'request', 'declared')) m,
    LATERAL (SELECT * FROM public.idempotency_keys WHERE scope = m.scope AND key = m.key LIMIT 1) k
  WHERE k.state <> 'completed' AND k.open_since IS NULL AND k.expires_at > now()
    AND NOT public.idempotency_is_leased(k.scope, k.owner, k.lease_until)
$function$;

-- The first 64 bits of a SHA-256. Neither a scope nor a key can hold a zero byte.
CREATE OR REPLACE FUNCTION public.idempotency_digest(scope text, key text, fingerprint bytea)
RETURNS bigint LANGUAGE plpgsql STABLE AS $function$
BEGIN
  RETURN ('x' || left(encode(sha256(
    convert_to(scope, 'UTF8') || '\\x00'::bytea || convert_to(key, 'UTF8') || '\\x00'::bytea || fingerprint
  ), 'hex'), 16))::bit(64)::bigint;
END $function$;

-- The tombstones of a request. It is inlined, so a miss costs one look into the index.
CREATE OR REPLACE FUNCTION public.idempotency_tombstones_of(scope text, key text, fingerprint bytea)
RETURNS SETOF date LANGUAGE sql STABLE AS $function$
  SELECT expires_on FROM public.idempotency_tombstones
  WHERE scope_hash = hashtext(scope) AND key_hash = hashtextextended(key, hashtext(scope))
    AND digest = public.idempotency_digest(scope, key, fingerprint)
    AND expires_on >= (now() AT TIME ZONE 'UTC')::date
$function$;

-- Makes the commit wait for the disk. A stronger setting is kept.
CREATE OR REPLACE FUNCTION public.idempotency_make_durable()
RETURNS text LANGUAGE sql AS $function$
  SELECT CASE WHEN current_setting('synchronous_commit') = 'off'
    THEN set_config('synchronous_commit', 'on', true) END
$function$;

-- Adds why item i of a batch could not lock its row.
CREATE OR REPLACE FUNCTION public.idempotency_problem(
  problems jsonb, i integer, its_scope text, its_key text, its_owner uuid
) RETURNS jsonb LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE problem text;
BEGIN
  SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END INTO problem
  FROM public.idempotency_keys WHERE scope = its_scope AND key = its_key AND owner = its_owner;
  RETURN coalesce(problems, '{}') || jsonb_build_object(i, coalesce(problem, 'lost'));
END $function$;

-- Decides who runs. Returns a row for each item that it did not claim.
DROP FUNCTION public.idempotency_claim(text[], text[], bytea[], uuid[], integer[], bigint[], integer);
CREATE OR REPLACE FUNCTION public.idempotency_claim(
  its_scope text[], its_key text[], its_fingerprint bytea[], its_owner uuid[],
  its_lease_ms integer[], its_retention_ms bigint[], max_inline_bytes integer,
  its_tombstone_ms bigint[] DEFAULT NULL, its_variant integer[] DEFAULT NULL
) RETURNS TABLE (
  item integer, fingerprint bytea, variant integer, live boolean, expired boolean,
  interrupted boolean, answered boolean, answer bytea, "leaseLeftMs" float8
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE durable text := public.idempotency_make_durable(); claimed integer;
BEGIN
  INSERT INTO public.idempotency_keys (scope, key, fingerprint, owner, attempts, state,
    created_at, lease_until, expires_at, tombstone_ms, variant)
  SELECT its_scope[i], its_key[i], its_fingerprint[i], its_owner[i], 1, 'open',
    now(), now() + its_lease_ms[i] * interval '1 ms',
    -- A thousandth more, so that saving a quick answer changes no indexed column.
    now() + its_retention_ms[i] * interval '1.001 ms', its_tombstone_ms[i], its_variant[i]
  FROM generate_subscripts(its_owner, 1) i
  -- Reading first means that a locked row is never waited for.
  WHERE coalesce(
    (SELECT true FROM public.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i]),
    (SELECT true FROM public.idempotency_tombstones_of(its_scope[i], its_key[i], its_fingerprint[i])
      WHERE its_tombstone_ms[i] IS DISTINCT FROM 0 LIMIT 1)
  ) IS NULL
  ON CONFLICT DO NOTHING;
  GET DIAGNOSTICS claimed = ROW_COUNT;
  IF claimed = cardinality(its_owner) THEN RETURN; END IF;

  FOR item, fingerprint, variant, live, expired, interrupted, answered, answer, "leaseLeftMs" IN
    SELECT i, k.fingerprint, k.variant, public.idempotency_is_leased(k.scope, k.owner, k.lease_until),
      k.expires_at <= now(), k.state = 'interrupted', k.answer IS NOT NULL,
      CASE WHEN octet_length(k.answer) <= max_inline_bytes THEN k.answer END,
      date_part('epoch', k.lease_until - now()) * 1000
    FROM generate_subscripts(its_owner, 1) i LEFT JOIN LATERAL (
      -- The limit keeps this a lookup for each item, whatever the planner thinks of the table's size.
      SELECT * FROM public.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i] LIMIT 1
    ) k ON true
    -- A claim that is sent again after a lost connection also finds its own owner.
    WHERE k.owner IS DISTINCT FROM its_owner[i]
  LOOP
    IF fingerprint IS NULL AND its_tombstone_ms[item] IS DISTINCT FROM 0 THEN
      -- A tombstone reads as an answer that was not kept. Without one, the key has just gone.
      SELECT its_fingerprint[item], true, '\\x00' INTO fingerprint, answered, answer
      FROM public.idempotency_tombstones_of(its_scope[item], its_key[item], its_fingerprint[item]);
    END IF;
    RETURN NEXT;
  END LOOP;
END $function$;

-- Gives an operation without a lease a new owner, and returns all that earlier attempts left.
-- Element n of delays_ms is how long the completer waits after attempt n.
CREATE OR REPLACE FUNCTION public.idempotency_take_over(
  its_scope text, its_key text, its_fingerprint bytea, lease_ms integer, delays_ms integer[]
) RETURNS TABLE (part text, fields jsonb, content bytea)
LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE held record; new_owner uuid := gen_random_uuid(); new_lease timestamptz := now() + lease_ms * interval '1 ms';
BEGIN
  SELECT fingerprint, state, attempts + 1 AS attempts, entry, arguments, retention_ms, open_since,
    open_since IS NOT NULL AND state = 'open' AS resumes
  INTO held FROM public.idempotency_keys
  WHERE scope = its_scope AND key = its_key AND fingerprint = coalesce(its_fingerprint, fingerprint)
    AND answer IS NULL AND NOT public.idempotency_is_leased(scope, owner, lease_until)
  FOR NO KEY UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;

  UPDATE public.idempotency_keys SET owner = new_owner, attempts = held.attempts, lease_until = new_lease,
    expires_at = CASE WHEN NOT held.resumes THEN expires_at END,
    resume_at = CASE WHEN held.resumes
      THEN new_lease + delays_ms[least(held.attempts, cardinality(delays_ms))] * interval '1 ms' END
  WHERE scope = its_scope AND key = its_key;

  RETURN QUERY SELECT 'operation', jsonb_build_object(
    'scope', its_scope, 'key', its_key, 'owner', new_owner, 'fingerprint', encode(held.fingerprint, 'hex'),
    'state', held.state, 'attempts', held.attempts, 'entry', held.entry, 'retentionMs', held.retention_ms,
    'openMs', date_part('epoch', now() - held.open_since) * 1000), held.arguments;
  -- Each of these has a new snapshot, with all that the last owner committed.
  RETURN QUERY SELECT 'records', jsonb_build_object(
    'name', name, 'kind', kind, 'ageMs', date_part('epoch', now() - recorded_at) * 1000), p.content
  FROM public.idempotency_phases p WHERE scope = its_scope AND key = its_key ORDER BY attempt, recorded_at;
  RETURN QUERY SELECT 'marks', jsonb_build_object(
    'phase', phase, 'kind', kind, 'detail', detail, 'ageMs', date_part('epoch', now() - marked_at) * 1000), NULL::bytea
  FROM public.idempotency_marks WHERE scope = its_scope AND key = its_key ORDER BY marked_at;
END $function$;

-- Extends leases. It locks no key, so a renewal neither waits for a phase nor disturbs one.
CREATE OR REPLACE PROCEDURE public.idempotency_renew(
  its_scope text[], its_key text[], its_owner uuid[], its_lease_ms integer[], INOUT problems jsonb
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE durable text := public.idempotency_make_durable();
BEGIN
  FOR i IN 1 .. cardinality(its_owner) LOOP
    INSERT INTO public.idempotency_renewals (scope, owner, lease_until)
    SELECT scope, owner, now() + its_lease_ms[i] * interval '1 ms' FROM public.idempotency_keys
    WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
    ON CONFLICT (owner) DO UPDATE SET lease_until = excluded.lease_until;
    IF NOT FOUND THEN problems := coalesce(problems, '{}') || jsonb_build_object(i, 'lost'); END IF;
  END LOOP;
END $function$;

-- Adds a mark for each owner. The lock keeps a takeover from passing it unseen. An attempt that has
-- ended may still mark, until another one begins.
CREATE OR REPLACE PROCEDURE public.idempotency_mark(
  its_scope text[], its_key text[], its_owner uuid[],
  its_phase text[], its_kind text[], its_detail text[], INOUT problems jsonb
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE durable text := public.idempotency_make_durable();
BEGIN
  FOR i IN 1 .. cardinality(its_owner) LOOP
    PERFORM FROM public.idempotency_keys
    WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i] AND answer IS NULL
    FOR SHARE SKIP LOCKED;
    IF FOUND THEN
      INSERT INTO public.idempotency_marks (marked_at, scope, key, phase, kind, detail)
      VALUES (now(), its_scope[i], its_key[i], its_phase[i], its_kind[i], its_detail[i])
      ON CONFLICT DO NOTHING;
    ELSE
      -- An attempt that has ended without an answer still needs its mark.
      problems := coalesce(problems, '{}') || jsonb_build_object(i, coalesce((
        SELECT CASE WHEN answer IS NULL THEN 'busy' ELSE 'ended' END FROM public.idempotency_keys
        WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
    END IF;
  END LOOP;
END $function$;

-- Marks the application's own transaction if that has written, or fails it if the lease is lost.
CREATE OR REPLACE PROCEDURE public.idempotency_mark_write(
  its_scope text, its_key text, its_owner uuid, INOUT wrote boolean
) LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE durable text;
BEGIN
  wrote := txid_current_if_assigned() IS NOT NULL;
  IF NOT wrote THEN RETURN; END IF;
  durable := public.idempotency_make_durable();
  INSERT INTO public.idempotency_marks (marked_at, scope, key, phase, kind, detail)
  SELECT now(), scope, key, '', 'write', '' FROM public.idempotency_keys
  WHERE scope = its_scope AND key = its_key AND owner = its_owner FOR SHARE
  ON CONFLICT DO NOTHING;
  IF FOUND THEN RETURN; END IF;
  PERFORM FROM public.idempotency_keys WHERE scope = its_scope AND key = its_key AND owner = its_owner;
  IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
END $function$;

-- Adds one owner's records, or fails its transaction if the lease is lost. The first record of an
-- operation keeps it from expiring, and brings what the completer needs.
CREATE OR REPLACE PROCEDURE public.idempotency_commit_records(
  its_scope text, its_key text, its_owner uuid, its_entry text, its_arguments bytea,
  its_retention_ms bigint, its_delay_ms integer, its_service text,
  names text[], kinds text[], contents bytea[]
) LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE durable text := public.idempotency_make_durable(); attempt integer; has_records boolean;
BEGIN
  SELECT attempts, open_since IS NOT NULL INTO attempt, has_records FROM public.idempotency_keys
  WHERE scope = its_scope AND key = its_key AND owner = its_owner AND lease_until IS NOT NULL
  FOR NO KEY UPDATE;
  IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;

  IF NOT has_records AND cardinality(names) > 0 THEN
    UPDATE public.idempotency_keys SET state = 'open', open_since = now(), expires_at = NULL,
      retention_ms = its_retention_ms, entry = its_entry, arguments = its_arguments, service = its_service,
      resume_at = greatest(lease_until, now()) + its_delay_ms * interval '1 ms'
    WHERE scope = its_scope AND key = its_key;
  END IF;
  FOR r IN 1 .. cardinality(names) LOOP
    INSERT INTO public.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
    VALUES (its_scope, its_key, names[r], kinds[r], attempt, contents[r], clock_timestamp())
    ON CONFLICT DO NOTHING;
  END LOOP;
END $function$;

-- The same for a batch: owner i has the records from first_records[i] up to first_records[i + 1].
CREATE OR REPLACE PROCEDURE public.idempotency_add_records(
  its_scope text[], its_key text[], its_owner uuid[], its_entry text[], its_arguments bytea[],
  its_retention_ms bigint[], its_delay_ms integer[], its_service text, first_records integer[],
  names text[], kinds text[], contents bytea[], INOUT problems jsonb
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE durable text := public.idempotency_make_durable(); attempt integer; has_records boolean;
BEGIN
  FOR i IN 1 .. cardinality(its_owner) LOOP
    SELECT attempts, open_since IS NOT NULL INTO attempt, has_records FROM public.idempotency_keys
    WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i] AND lease_until IS NOT NULL
    FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
      problems := public.idempotency_problem(problems, i, its_scope[i], its_key[i], its_owner[i]);
      CONTINUE;
    END IF;

    IF NOT has_records THEN
      CALL public.idempotency_commit_records(
        its_scope[i], its_key[i], its_owner[i], its_entry[i], its_arguments[i],
        its_retention_ms[i], its_delay_ms[i], its_service,
        names[first_records[i] : first_records[i + 1] - 1],
        kinds[first_records[i] : first_records[i + 1] - 1],
        contents[first_records[i] : first_records[i + 1] - 1]);
      CONTINUE;
    END IF;
    FOR r IN first_records[i] .. first_records[i + 1] - 1 LOOP
      INSERT INTO public.idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (its_scope[i], its_key[i], names[r], kinds[r], attempt, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END LOOP;
END $function$;

-- Saves one owner's answer in its own transaction, or fails that if the lease is lost.
CREATE OR REPLACE PROCEDURE public.idempotency_commit_answer(
  its_scope text, its_key text, its_owner uuid, its_answer bytea, its_retention_ms bigint, has_history boolean
) LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE durable text := public.idempotency_make_durable(); is_saved boolean;
BEGIN
  -- Under SERIALIZABLE an UPDATE would take a predicate lock on the index page, and conflict with
  -- unrelated keys there. ON CONFLICT finds the row without one. A row that it inserts is undone.
  INSERT INTO public.idempotency_keys AS k (scope, key, fingerprint, owner, attempts, state, created_at)
  VALUES (its_scope, its_key, '', its_owner, 0, 'open', now())
  ON CONFLICT (scope, key) DO UPDATE SET answer = its_answer, state = 'completed', lease_until = NULL,
    expires_at = greatest(k.expires_at, now() + its_retention_ms * interval '1 ms'),
    open_since = NULL, resume_at = NULL, retention_ms = NULL, entry = NULL, arguments = NULL,
    service = NULL, last_error = NULL, error = NULL
  WHERE k.owner = its_owner AND k.lease_until IS NOT NULL
  RETURNING state = 'completed' INTO is_saved;
  IF is_saved IS NOT TRUE THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
  IF has_history THEN
    DELETE FROM public.idempotency_phases WHERE scope = its_scope AND key = its_key;
    DELETE FROM public.idempotency_marks WHERE scope = its_scope AND key = its_key;
  END IF;
END $function$;

-- Ends the attempt of each owner: all the answers in one statement, and then the rare rest.
CREATE OR REPLACE PROCEDURE public.idempotency_end(
  its_scope text[], its_key text[], its_owner uuid[], its_ending text[], its_answer bytea[],
  its_retention_ms bigint[], has_records boolean[], has_marks boolean[], its_delay_ms integer[],
  its_reason text[], its_error bytea[], INOUT problems jsonb
) LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $function$
DECLARE
  durable text := public.idempotency_make_durable();
  saved integer[]; has_phases boolean; kept_until timestamptz;
BEGIN
  WITH answered AS (
    UPDATE public.idempotency_keys k SET answer = its_answer[i], state = 'completed', lease_until = NULL,
      expires_at = greatest(expires_at, now() + its_retention_ms[i] * interval '1 ms'),
      open_since = NULL, resume_at = NULL, retention_ms = NULL, entry = NULL, arguments = NULL,
      service = NULL, last_error = NULL, error = NULL
    -- As in the claim, the limit keeps this a lookup for each item.
    FROM generate_subscripts(its_owner, 1) i, LATERAL (
      SELECT ctid AS place FROM public.idempotency_keys seen
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i] AND lease_until IS NOT NULL
        -- A locked row is skipped. One that nobody has ever locked needs no second look.
        AND (xmax = '0' OR (
          SELECT true FROM public.idempotency_keys WHERE ctid = seen.ctid FOR NO KEY UPDATE SKIP LOCKED))
      LIMIT 1
    ) held
    WHERE its_ending[i] = 'answered' AND k.ctid = held.place
    RETURNING i
  )
  SELECT coalesce(array_agg(i), '{}') INTO saved FROM answered;
  IF has_records IS NOT NULL THEN
    DELETE FROM public.idempotency_phases WHERE ctid = ANY (ARRAY(
      SELECT place FROM unnest(saved) i, LATERAL (
        SELECT ctid AS place FROM public.idempotency_phases WHERE scope = its_scope[i] AND key = its_key[i] OFFSET 0
      ) its_own WHERE has_records[i]));
  END IF;
  IF has_marks IS NOT NULL THEN
    DELETE FROM public.idempotency_marks WHERE ctid = ANY (ARRAY(
      SELECT place FROM unnest(saved) i, LATERAL (
        SELECT ctid AS place FROM public.idempotency_marks WHERE scope = its_scope[i] AND key = its_key[i] OFFSET 0
      ) its_own WHERE has_marks[i]));
  END IF;
  IF cardinality(saved) = cardinality(its_owner) THEN RETURN; END IF;

  FOR i IN 1 .. cardinality(its_owner) LOOP
    CONTINUE WHEN i = ANY (saved);
    SELECT open_since IS NOT NULL, greatest(expires_at, now() + its_retention_ms[i] * interval '1 ms')
    INTO has_phases, kept_until FROM public.idempotency_keys
    WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i] AND lease_until IS NOT NULL
    FOR NO KEY UPDATE SKIP LOCKED;

    IF NOT FOUND OR its_ending[i] = 'answered' THEN
      problems := public.idempotency_problem(problems, i, its_scope[i], its_key[i], its_owner[i]);

    ELSIF its_ending[i] = 'completed' THEN
      UPDATE public.idempotency_keys SET state = 'completed', lease_until = NULL,
        expires_at = kept_until, resume_at = NULL, last_error = NULL, error = NULL
      WHERE scope = its_scope[i] AND key = its_key[i];

    ELSIF its_ending[i] = 'freed' AND NOT has_phases AND NOT EXISTS (
      SELECT FROM public.idempotency_marks WHERE scope = its_scope[i] AND key = its_key[i]
    ) THEN
      DELETE FROM public.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i];

    ELSE
      -- Operators find it by its mark, which the embedded database cannot add during a transaction.
      INSERT INTO public.idempotency_marks (marked_at, scope, key, phase, kind, detail)
      SELECT now(), its_scope[i], its_key[i], '', 'declared', ''
      WHERE its_ending[i] = 'interrupted' AND NOT EXISTS (
        SELECT FROM public.idempotency_marks WHERE scope = its_scope[i] AND key = its_key[i] AND kind <> 'keyed');
      UPDATE public.idempotency_keys SET lease_until = NULL,
        last_error = CASE WHEN its_error[i] IS NOT NULL THEN its_reason[i]
          ELSE nullif(left(concat_ws(' ', its_reason[i], last_error), 1000), '') END,
        -- It stays null only beside an error that 0.1.0 wrote, which has the application's words.
        error = coalesce(its_error[i], error, CASE WHEN last_error IS NULL THEN ''::bytea END),
        state = CASE
          WHEN state = 'open' AND its_ending[i] IN ('parked', 'interrupted') AND has_phases THEN 'parked'
          WHEN state = 'open' AND its_ending[i] = 'interrupted' THEN 'interrupted'
          ELSE state END,
        expires_at = CASE WHEN expires_at IS NOT NULL OR its_ending[i] = 'paused' AND state = 'open'
          THEN kept_until END,
        resume_at = CASE WHEN its_ending[i] IN ('released', 'freed') AND resume_at IS NOT NULL
          THEN now() + its_delay_ms[i] * interval '1 ms' END
      WHERE scope = its_scope[i] AND key = its_key[i];
    END IF;
  END LOOP;
END $function$;

-- Deletes an operation if it has expired. One that may have done something leaves a tombstone.
CREATE OR REPLACE FUNCTION public.idempotency_expire(its_scope text, its_key text)
RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $function$
DECLARE gone record; has_acted boolean;
BEGIN
  DELETE FROM public.idempotency_keys
  WHERE scope = its_scope AND key = its_key AND expires_at <= now()
    AND NOT public.idempotency_is_leased(scope, owner, lease_until)
  RETURNING fingerprint, state, open_since, tombstone_ms,
    expires_at + coalesce(tombstone_ms * interval '1 ms', interval '400 days') AS buried_until
  INTO gone;
  IF NOT FOUND THEN RETURN false; END IF;

  DELETE FROM public.idempotency_marks WHERE scope = its_scope AND key = its_key;
  has_acted := FOUND OR gone.state <> 'open' OR gone.open_since IS NOT NULL;
  IF gone.open_since IS NOT NULL THEN
    DELETE FROM public.idempotency_phases WHERE scope = its_scope AND key = its_key;
  END IF;
  IF has_acted AND gone.tombstone_ms IS DISTINCT FROM 0 AND gone.buried_until > now() THEN
    INSERT INTO public.idempotency_tombstones (scope_hash, key_hash, digest, expires_on)
    VALUES (hashtext(its_scope), hashtextextended(its_key, hashtext(its_scope)),
      public.idempotency_digest(its_scope, its_key, gone.fingerprint), (gone.buried_until AT TIME ZONE 'UTC')::date);
  END IF;
  RETURN true;
END $function$;
`;
