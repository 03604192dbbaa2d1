-- Written by payonce 0.1.0, with test/formats/write-fixture.ts.
BEGIN;
SET LOCAL check_function_bodies = false;

CREATE PROCEDURE public.idempotency_answer_or_fail(IN its_scope text, IN its_key text, IN its_owner uuid, IN its_answer bytea, IN its_retention_ms bigint, IN has_records boolean)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  is_saved boolean;
BEGIN
  -- Under SERIALIZABLE an UPDATE would take a predicate lock on the index page, and conflict with
  -- unrelated keys there. ON CONFLICT finds the row without one. A row that it inserts is undone.
  INSERT INTO "public".idempotency_keys AS k
    (scope, key, fingerprint, owner, attempts, state, created_at)
  VALUES (its_scope, its_key, '', its_owner, 0, 'open', now())
  ON CONFLICT (scope, key) DO UPDATE SET lease_until = NULL, state = 'completed',
      expires_at = greatest(k.expires_at, now() + its_retention_ms * interval '1 ms'), resume_at = NULL, last_error = NULL,
      answer = its_answer, open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL
    WHERE k.owner = its_owner AND k.lease_until IS NOT NULL
  RETURNING state = 'completed' INTO is_saved;

  IF is_saved IS NOT TRUE THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
  IF has_records THEN DELETE FROM "public".idempotency_phases WHERE scope = its_scope AND key = its_key; END IF;
END $$;

CREATE FUNCTION public.idempotency_claim(its_scope text[], its_key text[], its_fingerprint bytea[], its_owner uuid[], its_lease_ms integer[], its_retention_ms bigint[], max_inline_bytes integer) RETURNS TABLE(item integer, fingerprint bytea, live boolean, expired boolean, answered boolean, answer bytea)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
  claimed integer;
BEGIN
  INSERT INTO "public".idempotency_keys
    (scope, key, fingerprint, owner, attempts, state, created_at, lease_until, expires_at)
  SELECT its_scope[i], its_key[i], its_fingerprint[i], its_owner[i], 1, 'open', now(),
    now() + its_lease_ms[i] * interval '1 ms',
    -- A thousandth more, so that saving a quick answer changes no indexed column.
    now() + its_retention_ms[i] * interval '1.001 ms'
  FROM generate_subscripts(its_owner, 1) i
  -- Reading first means that a locked row is never waited for.
  WHERE (
    SELECT true FROM "public".idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i]
  ) IS NULL
  ON CONFLICT DO NOTHING;

  GET DIAGNOSTICS claimed = ROW_COUNT;
  IF claimed = cardinality(its_owner) THEN RETURN; END IF;

  RETURN QUERY
  SELECT i, k.fingerprint, "public".idempotency_is_live(k.lease_until, k.owner),
    coalesce(k.expires_at <= now(), false), k.answer IS NOT NULL,
    CASE WHEN octet_length(k.answer) <= max_inline_bytes THEN k.answer END
  FROM generate_subscripts(its_owner, 1) i
  LEFT JOIN "public".idempotency_keys k ON k.scope = its_scope[i] AND k.key = its_key[i]
  -- A claim that is sent again after a lost connection also finds its own owner.
  WHERE k.owner IS DISTINCT FROM its_owner[i];
END $$;

CREATE FUNCTION public.idempotency_is_live(lease_until timestamp with time zone, owner uuid) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  SELECT lease_until IS NOT NULL
     AND (lease_until > now() OR "public".idempotency_is_renewed(owner))
$$;

CREATE FUNCTION public.idempotency_is_renewed(holder uuid) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM "public".idempotency_renewals WHERE owner = holder AND lease_until > now());
END $$;

CREATE FUNCTION public.idempotency_outbox_claim(claimant uuid, lease_ms integer, max_keys integer, max_messages integer, max_bytes integer, since timestamp with time zone) RETURNS TABLE(key text, "position" bigint, id uuid, topic text, content bytea, created_ms bigint, attempts integer, strikes integer, abandoned boolean, resume_at text)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
#variable_conflict use_column
DECLARE
  due record;
  firsts tid[] := '{}';
  waiting tid[] := '{}';
  lapsed bigint[] := '{}';
  bytes bigint := 0;
BEGIN
  FOR due IN
    SELECT ctid AS place, position, owner, due_at, octet_length(content) AS size, key <> '' AND (
        SELECT true FROM "public".idempotency_outbox
        WHERE key = m.key AND position < m.position ORDER BY position DESC LIMIT 1
      ) AS waits
    FROM "public".idempotency_outbox m
    WHERE due_at BETWEEN since AND now() AND lease_until <= now()
    ORDER BY due_at FOR NO KEY UPDATE SKIP LOCKED
  LOOP
    IF due.waits THEN
      waiting := waiting || due.place;
    ELSE
      firsts := firsts || due.place;
      IF due.owner IS NOT NULL THEN lapsed := lapsed || due.position; END IF;
    END IF;
    bytes := bytes + due.size;
    IF cardinality(firsts) = max_keys OR cardinality(firsts) + cardinality(waiting) = max_messages
      OR bytes >= max_bytes
    THEN
      resume_at := to_json(due.due_at) #>> '{}';
      EXIT;
    END IF;
  END LOOP;

  IF waiting <> '{}' THEN PERFORM "public".idempotency_outbox_set_aside(waiting); END IF;

  IF firsts <> '{}' THEN
    RETURN QUERY
    WITH leased AS (
      UPDATE "public".idempotency_outbox
      SET owner = claimant, lease_until = now() + lease_ms * interval '1 ms'
      WHERE ctid = ANY (firsts)
      RETURNING *
    ), followers AS (
      SELECT follower.* FROM leased, LATERAL (
        SELECT *, sum(octet_length(content)) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) AS total
        FROM "public".idempotency_outbox WHERE key = leased.key AND position > leased.position
        ORDER BY position LIMIT max_messages / cardinality(firsts) - 1
      ) follower
      -- One that has failed goes alone, so that it is not blamed if a follower kills the process.
      WHERE leased.key <> '' AND leased.attempts = 0
        AND follower.total <= max_bytes / cardinality(firsts)
    )
    SELECT key, position, id, topic, content, (date_part('epoch', created_at) * 1000)::bigint,
      attempts, strikes, position = ANY (lapsed), NULL
    FROM (SELECT *, 0 FROM leased UNION ALL SELECT * FROM followers) claimed;
  END IF;

  IF resume_at IS NOT NULL THEN RETURN NEXT; END IF;
END $$;

CREATE FUNCTION public.idempotency_outbox_set_aside(places tid[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
BEGIN
  UPDATE "public".idempotency_outbox SET due_at = NULL WHERE ctid = ANY (ARRAY(
    SELECT unnest(waiting.places)
    FROM (
      SELECT key, min(position) AS position, array_agg(ctid) AS places
      FROM "public".idempotency_outbox WHERE ctid = ANY (places) GROUP BY key
    ) waiting, LATERAL (
      -- Whoever deletes the locked message waits for this commit, and so sees what it must wake.
      SELECT FROM "public".idempotency_outbox
      WHERE key = waiting.key AND position < waiting.position
      ORDER BY position DESC LIMIT 1 FOR KEY SHARE SKIP LOCKED
    ) earlier));
END $$;

CREATE FUNCTION public.idempotency_outbox_settle(keys text[], owners uuid[], firsts bigint[], lasts bigint[], stops bigint[], errors text[], new_strikes integer[], delays_ms integer[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
  advanced bigint[];
  advanced_keys text[];
  advanced_to bigint[];
BEGIN
  WITH deleted AS (
    DELETE FROM "public".idempotency_outbox m
    USING unnest(keys, owners, firsts, lasts) WITH ORDINALITY AS a (key, owner, first, last, n)
    WHERE m.key = a.key AND m.position = a.first AND m.owner = a.owner AND a.last IS NOT NULL
    RETURNING a.*
  ), followers AS (
    DELETE FROM "public".idempotency_outbox m USING deleted a
    WHERE a.last > a.first AND m.key = a.key AND m.position > a.first AND m.position <= a.last
  )
  SELECT array_agg(n), array_agg(key), array_agg(last)
  INTO advanced, advanced_keys, advanced_to FROM deleted WHERE key <> '';

  UPDATE "public".idempotency_outbox m SET
    owner = NULL,
    lease_until = '-infinity',
    due_at = now() + a.delay_ms * interval '1 ms',
    dead_at = CASE WHEN a.delay_ms IS NULL THEN now() END,
    attempts = m.attempts + (a.error IS NOT NULL)::integer,
    strikes = m.strikes + a.strikes,
    last_error = coalesce(a.error, m.last_error)
  FROM unnest(keys[:cardinality(stops)], owners[:cardinality(stops)], stops, errors, new_strikes, delays_ms)
    WITH ORDINALITY AS a (key, owner, stop, error, strikes, delay_ms, n)
  WHERE m.key = a.key AND m.position = a.stop
    AND (m.owner = a.owner OR a.n = ANY (advanced));

  PERFORM "public".idempotency_outbox_wake(advanced_keys, advanced_to);
END $$;

CREATE FUNCTION public.idempotency_outbox_wake(keys text[], positions bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
BEGIN
  UPDATE "public".idempotency_outbox SET due_at = now() WHERE ctid = ANY (ARRAY(
    SELECT next.place
    FROM unnest(keys, positions) AS gone (key, position), LATERAL (
      SELECT ctid AS place, due_at, dead_at FROM "public".idempotency_outbox
      WHERE key = gone.key AND position > gone.position ORDER BY position LIMIT 1
    ) next
    WHERE gone.key <> '' AND next.due_at IS NULL AND next.dead_at IS NULL));
END $$;

CREATE PROCEDURE public.idempotency_record(IN its_scope text[], IN its_key text[], IN its_owner uuid[], IN its_entry text[], IN its_arguments bytea[], IN its_retention_ms bigint[], IN its_delay_ms integer[], IN first_records integer[], IN names text[], IN kinds text[], IN contents bytea[], INOUT problems jsonb)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  held record;
BEGIN
  FOR i IN 1 .. cardinality(its_owner) LOOP 
    SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN 
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM "public".idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
      CONTINUE;
    END IF;
    
    IF held.open_since IS NULL THEN
      UPDATE "public".idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = its_retention_ms[i],
        entry = its_entry[i], arguments = its_arguments[i],
        resume_at = greatest(lease_until, now()) + its_delay_ms[i] * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN first_records[i] .. first_records[i + 1] - 1 LOOP
      INSERT INTO "public".idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (its_scope[i], its_key[i], names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END LOOP;
END $$;

CREATE PROCEDURE public.idempotency_record_or_fail(IN its_scope text, IN its_key text, IN its_owner uuid, IN its_entry text, IN its_arguments bytea, IN its_retention_ms bigint, IN its_delay_ms integer, IN names text[], IN kinds text[], IN contents bytea[])
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  held record;
BEGIN
  SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = its_scope AND key = its_key AND owner = its_owner
        AND lease_until IS NOT NULL FOR NO KEY UPDATE;
  IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
  IF cardinality(names) > 0 THEN 
    IF held.open_since IS NULL THEN
      UPDATE "public".idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = its_retention_ms,
        entry = its_entry, arguments = its_arguments,
        resume_at = greatest(lease_until, now()) + its_delay_ms * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN 1 .. cardinality(names) LOOP
      INSERT INTO "public".idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (its_scope, its_key, names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END IF;
END $$;

CREATE PROCEDURE public.idempotency_settle(IN its_scope text[], IN its_key text[], IN its_owner uuid[], IN its_ending text[], IN its_answer bytea[], IN its_retention_ms bigint[], IN its_delay_ms integer[], IN its_error text[], INOUT problems jsonb)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
  saved integer[] := '{}';
  held record;
BEGIN
  FOR held IN
    UPDATE "public".idempotency_keys k SET lease_until = NULL, state = 'completed',
      expires_at = greatest(k.expires_at, now() + its_retention_ms[i] * interval '1 ms'), resume_at = NULL, last_error = NULL,
      answer = its_answer[i], open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL
    FROM generate_subscripts(its_owner, 1) i, LATERAL (
      SELECT ctid AS place, open_since FROM "public".idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED
    ) before
    WHERE its_ending[i] = 'answered' AND k.ctid = before.place
    RETURNING i AS item, before.open_since
  LOOP
    saved := array_append(saved, held.item);
    IF held.open_since IS NOT NULL THEN DELETE FROM "public".idempotency_phases WHERE scope = its_scope[held.item] AND key = its_key[held.item]; END IF;
  END LOOP;
  IF cardinality(saved) = cardinality(its_owner) THEN RETURN; END IF;

  FOR i IN 1 .. cardinality(its_owner) LOOP
    CONTINUE WHEN i = ANY (saved);
    IF its_ending[i] = 'answered' THEN 
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM "public".idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
      CONTINUE;
    END IF;
    
    SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN 
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce((
        SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END
        FROM "public".idempotency_keys
      WHERE scope = its_scope[i] AND key = its_key[i] AND owner = its_owner[i]), 'lost'));
      CONTINUE;
    END IF;

    IF its_ending[i] = 'completed' THEN
      UPDATE "public".idempotency_keys k SET lease_until = NULL, state = 'completed',
      expires_at = greatest(k.expires_at, now() + its_retention_ms[i] * interval '1 ms'), resume_at = NULL, last_error = NULL WHERE ctid = held.place;
    ELSIF its_ending[i] = 'freed' AND held.open_since IS NULL THEN
      DELETE FROM "public".idempotency_keys WHERE ctid = held.place;
    ELSE
      UPDATE "public".idempotency_keys k
      SET lease_until = NULL, last_error = its_error[i],
        state = CASE WHEN its_ending[i] = 'parked' AND state = 'open' THEN 'parked' ELSE state END,
        expires_at = CASE WHEN expires_at IS NOT NULL THEN greatest(k.expires_at, now() + its_retention_ms[i] * interval '1 ms') END,
        resume_at = CASE WHEN its_ending[i] <> 'parked' AND resume_at IS NOT NULL
          THEN now() + its_delay_ms[i] * interval '1 ms' END
      WHERE ctid = held.place;
    END IF;
  END LOOP;
END $$;

CREATE TABLE public.effects (
    id integer NOT NULL,
    scope text,
    key text,
    what text,
    provider_key text
);

CREATE SEQUENCE public.effects_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.effects_id_seq OWNED BY public.effects.id;

CREATE TABLE public.fixture (
    written_at timestamp with time zone
);

CREATE TABLE public.idempotency_inbox (
    expires_at timestamp with time zone NOT NULL,
    consumer text NOT NULL COLLATE pg_catalog."C",
    scope text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0.02');

CREATE TABLE public.idempotency_keys (
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    lease_until timestamp with time zone,
    open_since timestamp with time zone,
    resume_at timestamp with time zone,
    retention_ms bigint,
    owner uuid NOT NULL,
    attempts integer NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    fingerprint bytea NOT NULL,
    entry text,
    arguments bytea,
    last_error text,
    answer bytea
)
WITH (autovacuum_vacuum_scale_factor='0.02');

CREATE TABLE public.idempotency_migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone NOT NULL
);

CREATE TABLE public.idempotency_outbox (
    "position" bigint NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    due_at timestamp with time zone DEFAULT clock_timestamp(),
    dead_at timestamp with time zone,
    lease_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    id uuid NOT NULL,
    owner uuid,
    attempts integer DEFAULT 0 NOT NULL,
    strikes integer DEFAULT 0 NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    topic text NOT NULL,
    last_error text,
    content bytea NOT NULL
)
WITH (fillfactor='45', autovacuum_vacuum_scale_factor='0.02', vacuum_truncate='false');

ALTER TABLE public.idempotency_outbox ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.idempotency_outbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.idempotency_phases (
    recorded_at timestamp with time zone NOT NULL,
    attempt integer NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    content bytea
);

CREATE TABLE public.idempotency_renewals (
    owner uuid NOT NULL,
    lease_until timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.effects ALTER COLUMN id SET DEFAULT nextval('public.effects_id_seq'::regclass);

INSERT INTO public.effects (id, scope, key, what, provider_key) VALUES
	(1, 'plain', 'erased', 'ran', NULL),
	(2, 'plain', 'answered', 'ran', NULL),
	(3, 'plain', 'answered with headers', 'ran', NULL),
	(4, 'plain', 'declined', 'ran', NULL),
	(5, 'plain', 'too large', 'ran', NULL),
	(6, 'plain', 'expired', 'ran', NULL),
	(7, 'plain', 'closed', 'created', NULL),
	(8, 'plain', 'closed', 'reserved', NULL),
	(9, 'plain', 'closed', 'charged', 'e50663ef-12a1-45ed-90ff-d577fc334a75'),
	(10, 'plain', 'completed', 'created', NULL),
	(11, 'plain', 'completed', 'reserved', NULL),
	(12, 'plain', 'completed', 'charged', '70347078-e105-407c-a064-52fc45d2a16f'),
	(14, 'plain', 'completed', 'settled', NULL),
	(15, 'plain', 'completed with a decline', 'created', NULL),
	(18, 'plain', 'timed out', 'ran', NULL),
	(19, 'plain', 'job', 'ran', NULL),
	(20, 'plain', 'declined job', 'ran', NULL),
	(21, 'encrypted', 'erased', 'ran', NULL),
	(22, 'encrypted', 'answered', 'ran', NULL),
	(23, 'encrypted', 'answered with headers', 'ran', NULL),
	(24, 'encrypted', 'declined', 'ran', NULL),
	(25, 'encrypted', 'too large', 'ran', NULL),
	(26, 'encrypted', 'expired', 'ran', NULL),
	(27, 'encrypted', 'closed', 'created', NULL),
	(28, 'encrypted', 'closed', 'reserved', NULL),
	(29, 'encrypted', 'closed', 'charged', '8d55817f-244f-46cd-a4c6-084ba4f9e53b'),
	(30, 'encrypted', 'completed', 'created', NULL),
	(31, 'encrypted', 'completed', 'reserved', NULL),
	(32, 'encrypted', 'completed', 'charged', 'e2f9dc57-0408-472d-990f-7146d52aa4bb'),
	(34, 'encrypted', 'completed', 'settled', NULL),
	(35, 'encrypted', 'completed with a decline', 'created', NULL),
	(38, 'encrypted', 'timed out', 'ran', NULL),
	(39, 'encrypted', 'job', 'ran', NULL),
	(40, 'encrypted', 'declined job', 'ran', NULL),
	(43, 'plain', 'event', 'received', NULL),
	(44, 'encrypted', 'event', 'received', NULL),
	(45, 'plain', 'released', 'ran', NULL),
	(46, 'plain', 'call unknown', 'created', NULL),
	(47, 'plain', 'call unknown', 'reserved', NULL),
	(48, 'plain', 'call unknown', 'charged', '3aaa2040-f812-486b-8a7e-59080ec61268'),
	(49, 'plain', 'call recorded', 'created', NULL),
	(50, 'plain', 'call recorded', 'reserved', NULL),
	(51, 'plain', 'call recorded', 'charged', '25bdaf3d-e547-42c8-a33a-6446a7f384b7'),
	(53, 'plain', 'call to inquire', 'created', NULL),
	(54, 'plain', 'call to inquire', 'reserved', NULL),
	(55, 'plain', 'call to inquire', 'charged', '118b6d26-36f2-4269-887c-054af5ba81e8'),
	(56, 'plain', 'without an entry', 'created', NULL),
	(57, 'plain', 'without an entry', 'reserved', NULL),
	(58, 'plain', 'without an entry', 'charged', '38d78058-334a-4d92-a6dc-1f44551909d2'),
	(59, 'plain', 'parked', 'created', NULL),
	(60, 'plain', 'parked', 'reserved', NULL),
	(61, 'plain', 'parked', 'charged', '79d89125-2661-4744-97d0-71cd43484dbf'),
	(62, 'plain', 'call never made', 'created', NULL),
	(63, 'plain', 'call never made', 'reserved', NULL),
	(65, 'plain', 'running', 'ran', NULL),
	(66, 'plain', 'running a call', 'created', NULL),
	(67, 'plain', 'running a call', 'reserved', NULL),
	(68, 'plain', 'running a call', 'charged', '1265248c-da93-4f1a-9d52-e47b4bbb13b8'),
	(69, 'encrypted', 'released', 'ran', NULL),
	(70, 'encrypted', 'call unknown', 'created', NULL),
	(71, 'encrypted', 'call unknown', 'reserved', NULL),
	(72, 'encrypted', 'call unknown', 'charged', 'b9d126bc-8eb2-41a6-8ef4-3565a8fe0598'),
	(73, 'encrypted', 'call recorded', 'created', NULL),
	(74, 'encrypted', 'call recorded', 'reserved', NULL),
	(75, 'encrypted', 'call recorded', 'charged', 'e965c333-ee80-4c0d-a5bf-8d7c5cc3c89a'),
	(77, 'encrypted', 'call to inquire', 'created', NULL),
	(78, 'encrypted', 'call to inquire', 'reserved', NULL),
	(79, 'encrypted', 'call to inquire', 'charged', '486e75c2-7732-4a6b-93bf-6b26622c10d2'),
	(80, 'encrypted', 'without an entry', 'created', NULL),
	(81, 'encrypted', 'without an entry', 'reserved', NULL),
	(82, 'encrypted', 'without an entry', 'charged', '06d1aa01-0558-4ed5-bd35-8b34ccdd7e88'),
	(83, 'encrypted', 'parked', 'created', NULL),
	(84, 'encrypted', 'parked', 'reserved', NULL),
	(85, 'encrypted', 'parked', 'charged', '0a0a9217-2ea9-492a-82c3-a8b7d17083de'),
	(86, 'encrypted', 'call never made', 'created', NULL),
	(87, 'encrypted', 'call never made', 'reserved', NULL),
	(89, 'encrypted', 'running', 'ran', NULL),
	(90, 'encrypted', 'running a call', 'created', NULL),
	(91, 'encrypted', 'running a call', 'reserved', NULL),
	(92, 'encrypted', 'running a call', 'charged', 'a3c87bff-e2d7-49f0-b733-0a9e586dcd61');

INSERT INTO public.fixture (written_at) VALUES
	('2027-01-05 10:10:48.685291+00');

INSERT INTO public.idempotency_inbox (expires_at, consumer, scope, id) VALUES
	('2027-02-09 10:10:47.571344+00', 'webhooks', 'plain', 'event'),
	('2027-02-09 10:10:47.574466+00', 'webhooks', 'encrypted', 'event');

INSERT INTO public.idempotency_keys (created_at, expires_at, lease_until, open_since, resume_at, retention_ms, owner, attempts, scope, key, state, fingerprint, entry, arguments, last_error, answer) VALUES
	('2027-01-05 10:10:47.22388+00', '2027-01-08 10:15:06.42388+00', NULL, NULL, NULL, NULL, '8d740be6-518b-4e95-ac27-fe14552c21e0', 1, 'plain', 'key of erased', 'completed', '\x88a4f416719b697d3064b772eb3c69e7571428cb48b66ec7004d4aa6c92801c2', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:10:47.245305+00', '2027-01-08 10:15:06.445305+00', NULL, NULL, NULL, NULL, '9f385297-bb63-4575-b91f-5bd55bfcf506', 1, 'plain', 'key of answered', 'completed', '\x3205184c8cbe93b1cba9d1f3149e4c59d1079f72e30586a6a624e2e795507470', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 10:10:47.250721+00', '2027-01-08 10:15:06.450721+00', NULL, NULL, NULL, NULL, '3119b65c-caaf-4645-8b43-126531921e94', 1, 'plain', 'key of answered with headers', 'completed', '\x579041638cb706002619917f57e6e57d6e8ee00d7c4dcdc8387e6c64166dffe7', NULL, NULL, NULL, '\x0200c90000002e7b2265746167223a22572f5c22362d3639554879426b6c377a55614b342f367157564d4f6761666a57675c22227d5a6fc3ab3b31'),
	('2027-01-05 10:10:47.259295+00', '2027-01-08 10:15:06.459295+00', NULL, NULL, NULL, NULL, '947032b5-8c17-46a2-9c2c-9fd02baab724', 1, 'plain', 'key of declined', 'completed', '\x3fcb69e9d6973babbbb62f43b1b06c7d9b150f64a13720866ce14d27a2d1f2a2', NULL, NULL, NULL, '\x0301920000002f7b2265746167223a22572f5c2231312d446264574d73773573676e6d6b57714f37615054797437373866305c22227d7b226465636c696e6564223a747275657d'),
	('2027-01-05 10:10:47.273112+00', '2027-01-08 10:15:06.473112+00', NULL, NULL, NULL, NULL, 'fcc6fd0d-cd97-45ef-a6e8-1f7d0c7dfcf4', 1, 'plain', 'key of too large', 'completed', '\xe14317cb40d7bbeff4a38ed87899233f861e6e2a003c3ba0e460568acbcd80a8', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:10:47.282807+00', '2027-01-05 10:11:47.342807+00', NULL, NULL, NULL, NULL, '822ba9c6-ac48-4a80-a22e-3857dcc9d6cd', 1, 'plain', 'key of expired', 'completed', '\x4ab8ec1fda9390b534e5a5bb3eab299bdcb2fbc57ec3a9e9b106f4be0a5b4619', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 10:10:47.467643+00', '2027-01-08 10:15:06.667643+00', NULL, NULL, NULL, NULL, '38d88487-ac4a-4f2f-bb93-d065ee744890', 1, 'encrypted', 'key of declined', 'completed', '\xaeae6becbb0de228fc2d8dd4a814f5d7b787a7ad1e8e0ce84f8198c836bc8cf3', NULL, NULL, NULL, '\xe1a4739383393703cf2f303b9a9eac5a7f6f1f02d1af7209106aef5aa0e00eaf928a20954d6d6ff06084130644130219175caf2d27ffda9630ff2d6d26a33f40948c61e6248e3b8d68385f79f796240907db2a40696eeb464e85ca6261506acbf66c3188686870f5'),
	('2027-01-05 10:10:47.300014+00', '2027-01-08 10:10:47.345029+00', NULL, NULL, NULL, NULL, '9a08ac8a-15c9-47bf-9356-cd70889e8d39', 2, 'plain', 'key of closed', 'completed', '\x28a871a72fe4b57ac5dd27aa7cf283a3c843ee66a08199e4b995b8cfc1f3d9ec', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:10:47.349778+00', '2027-01-08 10:10:47.377848+00', NULL, '2027-01-05 10:10:47.352464+00', NULL, 259200000, 'd1c57879-d880-43f9-af5a-75a1bbe559a6', 3, 'plain', 'key of completed', 'completed', '\x4f076a79914c823cd8f69e295e5528e448157e1336fcfa936644c4e9bc2e576c', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c65746564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 10:10:47.473174+00', '2027-01-08 10:15:06.673174+00', NULL, NULL, NULL, NULL, '60980b0e-75c1-4740-a411-01149999286c', 1, 'encrypted', 'key of too large', 'completed', '\xdaf1edc556a8a6fde53dfdb138ba02e1f116af2c3842c202523a2d584facfe01', NULL, NULL, NULL, '\xe1a473938384bb4e77d2a206e1af36690b8cebe956eb1c73edcf9a7429ac5cd4f8fa'),
	('2027-01-05 10:10:47.381822+00', '2027-01-08 10:10:47.400885+00', NULL, '2027-01-05 10:10:47.383742+00', NULL, 259200000, '0f1a2c41-2a3d-4655-8697-2f2119b10e46', 3, 'plain', 'key of completed with a decline', 'completed', '\xd85556cce2cfba198d21b2f39d8e2f1fb907d32638e0997207cf02feca73cac6', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c6574656420776974682061206465636c696e65227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 10:10:47.404406+00', '2027-01-08 10:10:47.410565+00', NULL, '2027-01-05 10:10:47.40715+00', NULL, 259200000, '09d98565-0e1f-48b8-9a2f-ea75c97d43aa', 1, 'plain', 'key of timed out', 'completed', '\x1dc073de8ee1045d7506aec50a0193304a63a767c173bb12d43f3a729af3b485', NULL, NULL, NULL, NULL),
	('2027-01-05 10:10:47.415548+00', '2027-01-08 10:15:06.615548+00', NULL, NULL, NULL, NULL, '59e54859-1799-4573-b3e5-5145ae8e14a3', 1, 'plain', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b2276616c7565223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d'),
	('2027-01-05 10:10:47.420729+00', '2027-01-08 10:15:06.620729+00', NULL, NULL, NULL, NULL, '2184d4ae-2eab-4032-b0fa-bfc7b9d92f2d', 1, 'plain', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 10:10:47.431431+00', '2027-01-08 10:15:06.631431+00', NULL, NULL, NULL, NULL, '2edd61a6-26d2-49b3-afe2-8cafe852b278', 1, 'encrypted', 'key of erased', 'completed', '\x18440bb232517afc69b8711a1e17cd57f9b14dea049c740e459ca3bb09c0496a', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:10:47.453101+00', '2027-01-08 10:15:06.653101+00', NULL, NULL, NULL, NULL, 'ec94ab9f-efa7-4618-81a8-0b24cb715c76', 1, 'encrypted', 'key of answered', 'completed', '\xcd587e20574f35849ed9b8ac98988609ca3a8b2a0cce966263dfb079934bbb62', NULL, NULL, NULL, '\xe1a47393837ad58f8bc42504754555535bce198d055c6bedb4723b48d5e6c09160571357aa32dace678839c6b881541f5449892718d0b99ec0e58f6734652bbc55655433d184dd87bd4d9113aa7cebf772644b0172d622c768f001ece629e477aa4a5e'),
	('2027-01-05 10:10:47.459394+00', '2027-01-08 10:15:06.659394+00', NULL, NULL, NULL, NULL, '5dc5f1dd-33c7-4235-b37a-9ff6ce14b825', 1, 'encrypted', 'key of answered with headers', 'completed', '\x12c1861c77bc96f73e2d85ef870a4e99f06b5a83b6a1fc83b602180fb9958f42', NULL, NULL, NULL, '\xe1a4739383bb7df8636fe3e2f1a234aa723c3a8170a174e32f263cd572263977614c9579529533f2315c9c48f82c0f60ed1c6a506b58329b7ab5467e308fa4fda9b13f23464981dff07aec60d899306090879f069579c691ee932cc2'),
	('2027-01-05 10:10:47.478102+00', '2027-01-05 10:11:47.538102+00', NULL, NULL, NULL, NULL, 'e9f6e1de-981e-49ac-bf38-bd3fe87c0906', 1, 'encrypted', 'key of expired', 'completed', '\x6094f6c7b00946e38ce6f918e62da5d0ec03462e01934a23f4d6005c84d1262c', NULL, NULL, NULL, '\xe1a4739383b0abd3d67fa8c230aa8c8d9fca21d5449ae76975fcc7dab274e4c996a31ea05047d727ae569ffd1dbfbdc4d84620bd2caa9474b9f4b22008ed65d28aac30ed8311e60cbc3956abd0ec5cfd701fbcdadaad9c67c4c7b4f610d8dc09502824'),
	('2027-01-05 10:10:47.483217+00', '2027-01-08 10:10:47.496111+00', NULL, NULL, NULL, NULL, '199db123-cfe0-415e-ae22-24687bea7416', 2, 'encrypted', 'key of closed', 'completed', '\x2ccef250c079475b01407041ee0d70ff70f74376b1c212bb731e7c35424fd98d', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:10:47.519521+00', '2027-01-08 10:10:47.53208+00', NULL, '2027-01-05 10:10:47.520972+00', NULL, 259200000, '222a81e8-3e98-4285-bf91-e760ac51ceb3', 3, 'encrypted', 'key of completed with a decline', 'completed', '\x19c3418992d458b1efe3600354addd8d64dd9375bdbf0816798556e4431e9026', 'pay', '\xe1a4739383e3a1ef0259d2d1940e479e67049e1c1d51bafc6defd0fb572ae03b46eafe1154f92524d2162c9a9c249883fa06d2f3872d00a7911ac1062564718629a021c89cfd0414c87dd2a6a8f20459b4220120b86c6649e0fb44e7b4c014778596c5680a4fea57ba74a517b5e76b8342021389d4d2d095803194a88ff8ffa55279265e8d6cfb3f325ef5362d78313b7eb1613f58ff70d2f96884f7dab371f265ec2590906ed237ff45', NULL, NULL),
	('2027-01-05 10:10:47.499431+00', '2027-01-08 10:10:47.515667+00', NULL, '2027-01-05 10:10:47.500823+00', NULL, 259200000, 'ca4e78d7-a50d-4a55-9a85-0385a2c72de0', 3, 'encrypted', 'key of completed', 'completed', '\x98feba4f8bb5df260872e23933dda3b22c79631e9441c325c7767459dcd48657', 'pay', '\xe1a4739383d9cac067e6d1b954eb8855e66bcd77cdfd831742157d3054f6a8aedc9e3b5d548507340dfa5f6297b10a5d53dbe8b0df4c29f6832ecec9f116d8df6e01962b0a56771e8bcf36479dbf9e7e1422bec7974724f97b8897f08f5ca7d21a14e51d091d5c7199346d369385d3d18c5f577ce0e4a8a8d327b92dd3c0def743f7e2c4c1d935922d944968e5360648309ed93eddf1d8640d68a1', NULL, NULL),
	('2027-01-05 10:10:47.534927+00', '2027-01-08 10:10:47.540634+00', NULL, '2027-01-05 10:10:47.53748+00', NULL, 259200000, '5416bf95-dd38-483c-ae2c-d0135c2f1458', 1, 'encrypted', 'key of timed out', 'completed', '\x521e9bce36dd141dba94374f7d65d58d5f8e899eb5c00f6490f863c712f921db', NULL, NULL, NULL, NULL),
	('2027-01-05 10:10:47.543193+00', '2027-01-08 10:15:06.743193+00', NULL, NULL, NULL, NULL, '4146a693-37f1-4609-92f3-bf1f5b866ade', 1, 'encrypted', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a473938358261dc43e0e8206ede1b1928806220fb2ad674a34c7898efbfb4a14a5a9a8d48f3e569c41fbff93ed099f253970ecd9c3daf84b19304cf35f926ac89756900501614c61c0683311bf3719e8c283e4bdd8da099176227abd48adbb1905ab49d560c837cbb692c0f953624fb366cb76ffc1624a883a5f687f84bf371889f984aece334ed2b2e9032c1f39a5b8a5cd3d074d6fff128b1e949cc38750bdd4c97e01c73d41e1f6fb0b363696adc4b4a82187ad88a6f37e4f4815ba6ae5a95b938b9fc138d0d5d60ace098e405c8e022fcc05a18005113aac061cce689cce6b1590dbb701bcadfdb3112557a723e50c5907331f484c2414cc4f9d5eef45bad23b6a99b0bf91285de433732c04a367ec1f7d45d12f289938a2dd30a97c281a7cc9630d5c028e92ba2b743212df134e24e30eff7e1a094c7d10184039b1c73ebd3b7292'),
	('2027-01-05 10:10:47.547617+00', '2027-01-08 10:15:06.747617+00', NULL, NULL, NULL, NULL, 'bf235836-beb4-426b-b249-c191e43bdc49', 1, 'encrypted', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a47393836b83b81672a8f463d211c44a557d57f39993507f9982adfceec1eb8ea05b4499918900f9ae926dc45090b0d9b0850917a775fa1b875c42af15f1aca81204c881d95281f09b79a4b574'),
	('2027-01-05 10:10:47.580222+00', '2027-01-08 10:15:06.780222+00', NULL, NULL, NULL, NULL, 'db7f2b43-60a9-49d2-a47b-12506c7e19d3', 1, 'plain', 'key of released', 'open', '\xd908a921e41858a40c421e5f2d71a80312de9e37d84839eb27296105d7211e07', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 10:10:47.585092+00', NULL, NULL, '2027-01-05 10:10:47.585944+00', '2027-01-05 10:10:48.67527+00', 259200000, 'bcd55e9e-0c4d-4b7a-abb5-d419a169d045', 1, 'plain', 'key of call unknown', 'open', '\x0e4f3735314b1e0f749ba2ac0d9ec24ae44fd2493c55db5b3d997c0ef8191d5d', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20756e6b6e6f776e227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.600837+00', NULL, NULL, '2027-01-05 10:10:47.601818+00', '2027-01-05 10:10:48.81686+00', 259200000, 'cf7e30d1-5ee6-4aa1-9a93-b1a9f8dd67f4', 1, 'plain', 'key of call recorded', 'open', '\xc0be68f59ae4e4f08328047e94906b6f765b0c619dcac76746bd5746f9942d8a', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c207265636f72646564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: socket hang up', NULL),
	('2027-01-05 10:10:47.611208+00', NULL, NULL, '2027-01-05 10:10:47.612724+00', '2027-01-05 10:10:48.92483+00', 259200000, '465cec45-a10c-4a13-a0fa-d0a0d4257bbd', 1, 'plain', 'key of call to inquire', 'open', '\x8e2ff2dd1713546277adbf8b3055abeebb48689e92aae5984e3dc1d85772b798', 'pay', '\x017b2276616c756573223a5b7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20746f20696e7175697265227d2c747275655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.618973+00', NULL, NULL, '2027-01-05 10:10:47.619904+00', '2027-01-05 10:11:47.622586+00', 259200000, 'b5c83027-c069-4125-8152-578b5ea25831', 1, 'plain', 'key of without an entry', 'open', '\xb58febd4e4ed695b0d19ae014c2b2fc4ceb4594cbcb9c32b66b1418dc3019be2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.625306+00', NULL, NULL, '2027-01-05 10:10:47.6261+00', NULL, 259200000, '646e353b-6a2f-4807-836e-1c4c7e4270a6', 2, 'plain', 'key of parked', 'parked', '\x69f2d62991f92770c93ea394a4dc1854759939ce49faeb325b84ddb2e1b22ce7', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a227061726b6564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 10:10:47.642729+00', NULL, NULL, '2027-01-05 10:10:47.643652+00', '2027-01-05 10:10:47.651185+00', 259200000, 'd5bddbaf-6bac-4124-bb1e-cfc18274b1f1', 2, 'plain', 'key of call never made', 'open', '\x60f2f4424b34c2c429bd84db9aaa6a17aded4e665538eaa322cc6767ffeb8ea0', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c206e65766572206d616465227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.654239+00', '2027-01-08 10:15:06.854239+00', '2027-01-05 10:10:50.654239+00', NULL, NULL, NULL, 'bad4f5e0-4b44-47af-8dbd-53d72cc6789a', 1, 'plain', 'key of running', 'open', '\x4875f758cbbd37c51a064a3835ed2caf78c4d5a7502d673d2188eb67a303a475', NULL, NULL, NULL, NULL),
	('2027-01-05 10:10:47.65794+00', NULL, '2027-01-05 10:11:17.65794+00', '2027-01-05 10:10:47.659001+00', '2027-01-05 10:11:18.87294+00', 259200000, '7cfed005-598d-4abd-b77a-d9eab7f3d1d3', 1, 'plain', 'key of running a call', 'open', '\xc3b30345ba857a0da31a0bedf1e9d0dd3950dce832ce69f1e67f0cc78053fd51', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2272756e6e696e6720612063616c6c227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 10:10:47.668043+00', '2027-01-08 10:15:06.868043+00', NULL, NULL, NULL, NULL, '30ea5548-fa38-45e1-9a07-3081468c7707', 1, 'encrypted', 'key of released', 'open', '\x4bb9e7c6c4d6123784cc8f8d1f438dbb5daeba92631e9754547a95c59e4088d2', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 10:10:47.676851+00', NULL, NULL, '2027-01-05 10:10:47.678085+00', '2027-01-05 10:10:48.914056+00', 259200000, '3c3367ea-ce06-4d0b-b0f9-efb8e187b8b1', 1, 'encrypted', 'key of call unknown', 'open', '\x9ed29f7a5e1c11c8719e58326ac08a12162ccdf698fa0a7b0ecc92b12161dbab', 'pay', '\xe1a47393832f80bffd2b60bfefb65f935269077a3098b3b8da875aac9e1b3a24cdb9cb20ab2c3a247120852d73b44267d3b250a3bb0a4b9d07d3fcb2a6e47c81f74453e29d945e8918fd69f358e07388845e1cf54a4ebc9d84041ab2fe5bc327c6b139e1448142cd71b040301aca1f5895174f4e4b9e32b106b348b62fd6477678f6bd4012bb3952c773f24505cfde3c871c232729a16033904dfef4d059', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.685109+00', NULL, NULL, '2027-01-05 10:10:47.686113+00', '2027-01-05 10:10:49.117244+00', 259200000, '81c7708e-32be-4e08-a884-a3f45f9aab30', 1, 'encrypted', 'key of call recorded', 'open', '\xcb64d13ee81f8e00d2d3aeca5f50fb33e70aab133763aab07e70e645aeccf6ba', 'pay', '\xe1a4739383bcace81ee60ba8767bd45fa85eb8bd0b2acd4da07e6eaeead1ac0d75f0b19aea9bfed097f6fe4d3e5bd20837243487ad513c7f3a7837a6af791dc232e3926e4cee7efff75de2eb3f3e4ed433d2a354183b8e4e74e9d864239fce2e198aff1029fd07393b8b719ead36f13b4f784e607af39403662de97ddf9382ce4576f830e391c0127e181205caa6a6c36f19b83584eda8bad1c5945a3f4208', 'Error: socket hang up', NULL),
	('2027-01-05 10:10:47.693216+00', NULL, NULL, '2027-01-05 10:10:47.694211+00', '2027-01-05 10:10:48.918826+00', 259200000, '164a52df-ef13-4268-93af-907a6b746cfe', 1, 'encrypted', 'key of call to inquire', 'open', '\xbbb0f140cd438674221b539e7e76d37df10f3976681479e5e185898136ce92cd', 'pay', '\xe1a4739383151522c0738a392947348d8dc5c7cb6caad46117fe3b59ab654dca2515a08135bf5d22727411934f0737d0c16b239193be54e9f93e5f9aec5eee95bc57c579bf5ecadbbbe72664b5264f2d043d30c60379baa62d75cd43227bdd749f015d6ef3f88c2ea66004e6ce93ba589059c6dc3485cf761ce920421de8b1', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.699695+00', NULL, NULL, '2027-01-05 10:10:47.700402+00', '2027-01-05 10:11:47.703496+00', 259200000, '7439519b-21c0-47e1-a74c-bf3fd6942970', 1, 'encrypted', 'key of without an entry', 'open', '\x840f6f54101b85a46920370e30ce75c31aec035ef3d687d01a000757e491e4b2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.729209+00', NULL, NULL, '2027-01-05 10:10:47.730618+00', '2027-01-05 10:10:47.743974+00', 259200000, '6455d8db-1f08-4fb8-8621-5c7ee0c17cc3', 2, 'encrypted', 'key of call never made', 'open', '\xfb733024983e7c4c1edbab153baf420d45b16c07afe0b7faa60dcc33bc083cb7', 'pay', '\xe1a4739383d08a6e1bc6b5df799ca1f54d30a56846f9afebcd92c2e0d5cf6feb20d1050f2372b7130518aacb7cc385d17aab03f69c284acdb278dfec02338b80738ed977cb3d1423cba142bc278813a6ac37b28eda66a57b56275ba794c384c52f7c460c1a216c1ad9de44d9e18d11bd20155f56e974e25e3f4b2c3202740b594bf71dd6e4704cd4031fb97d6a0cb0e59daab9a2408c0d012a1f8dfda3ee6367c8', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:10:47.70638+00', NULL, NULL, '2027-01-05 10:10:47.707316+00', NULL, 259200000, '6cb9c937-3a91-4014-937b-bf57d2d5d887', 2, 'encrypted', 'key of parked', 'parked', '\x390c2049f5c91b618768db0cfcca94f9bd66cedd99894baee27ef3621fa43aef', 'pay', '\xe1a4739383cba58b3aa88ce524bf0cd493822cb38c205dbd3737582b3cbb656d33b3867ede2c6fb052f1e7508121358e8bbf7008e3f1eeedf32447e805864e93c2eecc2775b01f7b12877744341ae4854f474a010bdd276ea0f9a2a386713ff534318ef0bb629e873ccabc2ae1ecc2d294c5ad98d17a3df293bddaf3f42c5ac5a63881ae9a8706ebe6c291340b75faec575ee9d909bc4d6c', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 10:10:47.747235+00', '2027-01-08 10:15:06.947235+00', '2027-01-05 10:10:50.747235+00', NULL, NULL, NULL, 'e0de5cdb-5c78-43be-a8af-87334ffb64c3', 1, 'encrypted', 'key of running', 'open', '\x7ca4509f8c42de9b75e9f0a00990223b504291716f155beaf2e92b44e3782271', NULL, NULL, NULL, NULL),
	('2027-01-05 10:10:47.750919+00', NULL, '2027-01-05 10:11:17.750919+00', '2027-01-05 10:10:47.752109+00', '2027-01-05 10:11:18.760919+00', 259200000, '6424d653-4004-432d-b25f-8010a3e2ae21', 1, 'encrypted', 'key of running a call', 'open', '\x1f72098e2a668aa89e4da843a7f5aa8fbf397668fbaf2601af5e56817b5b72d7', 'pay', '\xe1a4739383f977feccacd724ce128d6bde40fb774249156e5476fb63048720fc030fc4b5b3ebb71096ef60e291c5a6dc3945691338475b731dd164aae76746946ee6e6fac74e4e7b63fb6ac2cdd4133f97100bf11ea90b7d5a1bef751117169d4554c63ff86f689d293771e971c25fc595755ca2b8e5eff039060a99545723ddd1a90c24e04a861c7c3725aea7c77e257f456dbbb563ed6ef9f3423d15b852db', NULL, NULL);

INSERT INTO public.idempotency_migrations (version, applied_at) VALUES
	(1, '2027-01-05 10:10:47.122872+00'),
	(2, '2027-01-05 10:10:47.122872+00');

INSERT INTO public.idempotency_outbox ("position", created_at, due_at, dead_at, lease_until, id, owner, attempts, strikes, key, topic, last_error, content) OVERRIDING SYSTEM VALUE VALUES
	(2, '2027-01-05 10:10:47.553944+00', NULL, NULL, '-infinity', 'b41b8745-5c16-4336-966a-7c334bddbbf6', NULL, 0, 0, 'plain dead letter', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2268656c64206261636b227d7d'),
	(3, '2027-01-05 10:10:47.564867+00', NULL, '2027-01-05 10:10:47.569945+00', '-infinity', 'c6cc36ef-873e-4008-a4dc-0f93ed7ec966', NULL, 1, 1, 'encrypted dead letter', 'paid', 'Error: socket hang up', '\xe1a47393833908544af0165a5659b0efdca745cdd2b5ef6616cd07e47e397c103f3557b8ce683c2ccff618657a73d3f04f68a967b58484fec7749a80fbe187d24aff00c2e2842a81d213042376dae7fdac26d5eebf0872e18754c360f6d5149518b67c2d8dc3569388a20f1a862c2f05e5b29a62c929805819a4de9e13feadb535c6818eb40f5075b15c79758baca8d8704a615bf3b2abd31c52ce54ab06630fafebc33e227396cfa8a1501043d63eeb82a059b995eac877cbc4ce28ea36441fe129838122da4173814e974e87f9b17d9817024089db698073431cc844982b612f8cfc08b0aa8db57b0b0530459af294ddaad1e8c714fb60e2f8ffea74f03798894fa3d5aa40dde7c9d8676f4c0f93160b19511305faabaf6aa21b69ff56e49f2901dbabd035dad36ecc58a5f4330897151b3d9c7a0b51a6400a46527b124a5bded44d7a3f021e413d8885fa7763e4cccfc1c5dbae036d415875a5271fb4f54ab5990b7680d252fba183c8a8273d11bed264850c169edc7e4eb087e47ade2430c3786b0a2fcb25348f60634dc6d86581e01431e9'),
	(1, '2027-01-05 10:10:47.551526+00', NULL, '2027-01-05 10:10:47.561587+00', '-infinity', 'c85fc0e7-2d26-401d-81c5-0fbea02106d8', NULL, 1, 1, 'plain dead letter', 'paid', 'Error: socket hang up', '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2264656164227d7d'),
	(4, '2027-01-05 10:10:47.565941+00', NULL, NULL, '-infinity', 'ea07b244-11dc-4ae5-bd76-6a598f536803', NULL, 0, 0, 'encrypted dead letter', 'paid', NULL, '\xe1a4739383dca5478ea45b7d30f59d9c9c7cf13b165294b697b1e9388c600118684ff72fed4166849e59f31266b5316a0d6b35388d3fff6ffbb40581bc88a4ae647a5c76d5fc0c403b4ce66f192f6d82fc2fd28e2d63dd8d1606d4a2842ec01b964474541db81e84d47dd581d228dc745dde7a8966d156b3179d401d7489ee21f4ab239a87d9bd17e4ce622176877d937f7df2955906ca7ce4e27f7a7701ea94f1c578cd567d384d0d8eabed390f473ae18164eba801f938e3e042fb5a1577cb2da05ca3e3e5c9e66a219606158b9005c97376ebbda5694ac8a59703ff6e3fed115ce09f54958e41e711396f95820284e42f1621bd05c3adc33b6b1fe65bcbfe025b0b4db9ab1fed435becc5f83073bcbac3ab26468d625180c600ad9ce04cd8a8cb1834acbc29a74a0cc157364df294ad66a2e409f6c3795ff765b4e41e0f38482c5fc0c5c4af9898a6839f31e02ed39340260b53a93dbb9d99561cf75447514c2ebdec54050c3870f506af7c06bf23a6b6b3ed5f9020d5f5af7cf2e8ddd975d4c2075bf80a868ef122ee7dffc724f8d01cee7c4d1905ed21'),
	(5, '2027-01-05 10:10:47.572988+00', '2027-01-05 10:10:47.572988+00', NULL, '-infinity', '4d388460-a267-4a6a-941d-9b1f10706d6f', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a226669727374227d7d'),
	(6, '2027-01-05 10:10:47.573869+00', '2027-01-05 10:10:47.573869+00', NULL, '-infinity', '276f24e1-a16b-4da5-b73f-99f534c4d4dc', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a227365636f6e64227d7d'),
	(7, '2027-01-05 10:10:47.576142+00', '2027-01-05 10:10:47.576142+00', NULL, '-infinity', '269bc1e5-7220-42fb-8836-aa3ae42969aa', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a4739383babd4f5c0e23f768c7211daa85d1f7f795e51ddde1efbf7988093ef5d1be054400dc61eba05cbb5e5141bd17b2845218427432305b44eaff9271935f7777bc2f941e0bc551164f14b6b667dbfa9cda1fa58d999a2985f1fa7b53a87aa80b248f207847fd67bde53f282d8f4fe962909166efc54d244dbc9389d017de233ef8b1ec5fb6bf3a265daa3271d2f78f70b2c708a5f5973ed8bddabbf745573310b3e53d9b33c140b1feba46f711e0cf5078b4b6ae6022295945c2610771b4ff28e7de59df79dc419a83ec822e1d06b5607ef0fd2c82415582b92433b9ca653de80ef44a144400b4d540fac24211560145bd817f8e5e5ef87779466e7a088555293a582b969fed09ec67f4c760ddcd184292c11df452f3a1c9c5551654b374bb39034a27029fe7dc7423ffa5efdb49566901eac9f604dfc5b04ef68f03bd283360a7bc65007e62e2382475a0b27d45a5455101e375571317b7a7a757a7369d953052fd42cea262afed96b89982c726de128c46f66cde5c508e69fde2aa71dc9ac34007ef6cc7aab07202f084a4c6a6f6'),
	(8, '2027-01-05 10:10:47.577417+00', '2027-01-05 10:10:47.577417+00', NULL, '-infinity', 'b0a9928b-375b-4bac-bcc4-926fea2192b4', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a47393837d373f20f011965c4f87bbaae6400a498f0c659ba2b6e6d6110164da9968e6a8de43a2be0c21023bdefbaa6b6c3ee1f7c568eef079b8cb35b1600dfd6e07061481266bcd275c76c4f97e08660267d85942618dda93dbb006c06ffbed3e511f2ef65614a0f413fbf43285eeafba13f5ed90291e7f309931a80c8dc1f6a074ab1adafb6099eb2f0e3e85444760f4a1c55bc45344a7735b7a1398584c128af39a55732f91a599cab45745b181cb3edd23bc6928fd2db17e3918036859de07b33bf6aeac3f7858fa179c2b6936ece0a8e6bdb2b9c9322f54253a9763899c43fbba89aa16a1d9b094c7b36be2a407401c961479bd6f4b294fa8dde96c471ea949c61743042e871c7ae50ed3539bc0de0a29bbad9d59c72b31d8ade066bd29a054041b65a063a7b8ddec0f192c210da5bd9d5a756a7b3cd7bcb19cdd4c7218af071036b3b41f11175f362e8bbdec64b8d0bd41e547a87e1674f0f555c9aa2d1cec505930d5c8c84babb7ca59ba9e6805dceceaa19198d91e6eef5ba24a2815edef0ec1b735ed6180f1e6f8611d7b5c78af');

INSERT INTO public.idempotency_phases (recorded_at, attempt, scope, key, name, kind, content) VALUES
	('2027-01-05 10:10:47.353537+00', 1, 'plain', 'key of completed', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.355307+00', 1, 'plain', 'key of completed', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.35646+00', 1, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:10:47.373999+00', 3, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:10:47.376847+00', 3, 'plain', 'key of completed', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.376874+00', 3, 'plain', 'key of completed', 'settled', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.384842+00', 1, 'plain', 'key of completed with a decline', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.400056+00', 3, 'plain', 'key of completed with a decline', 'reserved', 'outcome', '\x017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 10:10:47.407498+00', 1, 'plain', 'key of timed out', '', 'outcome', '\x017b2276616c7565223a7b2276616c7565223a7b2279656172223a323032367d7d7d'),
	('2027-01-05 10:10:47.501873+00', 1, 'encrypted', 'key of completed', 'created', 'transaction', '\xe1a4739383b9f0ad44b4f1add9f5f4a6f4af77d39c3b8b5cc378bbb341c57f181473320c8861f1ab1146a6269f0beaf3a84cf1d3d2ac9659688283acb9235b95fcf6b6847a45d0feb39037e9b0aa4ed26982f2b01e28002e656d2345880a2741e2db96c3a688df43799123c77d4a2f2cec20c33d63ff63baba8a6d04af2d70917906e32f7f7599a2a4a74dfe5e204c80654f67dc190142059a64671454b64cfcbae61fdbfc2fbe323e1e7ca05756f2c323432ffa0640c12a744f57f3561f88705b226c55c1a3da41fc1cd6bb9441f7584035643cfd3c1e48afcf20fdf0f34e2cc0de61f6bb22e1507f2f5a522d4a02ccaf9b2b80de1f568c03674fba8feb692b29d5997433797f280967ce09941c80efa704eee9ec3d4b004cf50dae5ad9ce2f9b242b265b881deac82819847ceb68c2c212d9bfea3b281195bf'),
	('2027-01-05 10:10:47.503195+00', 1, 'encrypted', 'key of completed', 'reserved', 'transaction', '\xe1a4739383752e83f67acba50c5b6cdc0019f0bf2460685b18d515ac5211602dd31a1282293d1e5a0cc5d378bebe574b45b3dbb69fa99e40098859156a183145b62297e0413f168b5cbcd667b798bd908d1026dfcba788674052c0563099b18bc112856d7809463faf30da73bcc03fe62fa30c96a8a183de84ada09516520b8cafdb77b488b6655e21ea1235af5a28f83f830a193dcfc4b231cb806e06db48997158cceadfa10985744f8427c4969a2910ae5a7cd0ec272ee0e8ec2ac6dacb3cbf16e1a327640563322882f91ddc1576599735d9d1ded5fc06df378d8d8dbccca477751e951fcefd5c6a5ba1b2c85e970dbec7d34fca66a0664fa57df5b4fff79fe48c31affedcf85e193478b2cdf456e1b25b88cee86ecb075ddd9576a7a4afea8af0e33587d528f006b7edc764c1ad1558ca8872b46977f9cb'),
	('2027-01-05 10:10:47.504119+00', 1, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a47393832b511e699a88dc4c9c12f1d8143210dd490531ade246e3153e8c8263d8d3eefe48584655b6330753be985e50db3a1238392b70e834d139c0f0e3ccdc8f38bdb96f60d59b965d2abe77be6f7a2c6e9c66b37695a1affc182651e73b0095'),
	('2027-01-05 10:10:47.513412+00', 3, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a47393834e30f3d5a067040a6da94b5fd8941cb3ba60fa1f4d0386dad12311aabf88f3a7b8f11a4f1d409b86445dc7d8903631fe4985a91ad01c44164297ed97b7f8530b718905ea7e6d3dd335f847af0b48412bde0742e1c60e7283e73506f7f7'),
	('2027-01-05 10:10:47.515132+00', 3, 'encrypted', 'key of completed', 'charge', 'result', '\xe1a47393838a82bd902f252d14d7a9f056ea7050f34dbaee44cdff04b081513c8230bd62c02490650320e85efa096e7ed36b02a3a6d4ef699d0fbad934e4f41dee81734557bcaf102b116d1d188f083d1534f8404b1f88837ba847c7756c74cf0aa82dc2b0b82954476ffbe39f59b1ee7ae371893efe664b239691a5010b07161c8e967c1218acf27ca51c583fee56ccabcb28ce219403545941f7075f206eb41154e86a4affdb30d470699a09bd42126dbf57a139018245658a33a7af1e9b54eaa6cd32f7f0a8d4ac28290ccb925b795f4f6df13a37c23f5841ff69446debb4929047d9e64c5fd1c858b5169de6d94186249cc93329ca40e8580171a56a533674b1994b0b68c9c9ff1aaf6433891889ffbc895ef41bdf38e14d7a3a7b3448faabf03a80f952544b5f89871818ad861c3993e29c2447d6eac5cc'),
	('2027-01-05 10:10:47.515156+00', 3, 'encrypted', 'key of completed', 'settled', 'transaction', '\xe1a4739383ea992cabacc4e5e956efcd0986b0008758538e944579ebf97bb55b02f6fcea9e415194256f5feeb2ab4b1d5313a61a65ce2cd01734a25ba71849113561f035b1803213f9ca5c494550677ea6ccc7daa28f13d9ac78e8b8ef67b02019f876411ab963043202d41e4e3f508fe8d7ca59c357041034494d4e703977caa25960eab6d9b9b6ea4e291c0491e22824966f4ee007b5b00ae4346969c09c299055f62ee3e576e7f05dc11ddb1dfc41aa4526edc5c8a1ca6f07384d3eeba5354f2415b9cad0483c39ddf1af2cacab124d208060c2686e9da1075d6aeb7f216606a956093fa425a32dcfe0b9bc728cb6e45ce3e0747d13441bc7264ae590ee4ea311fbd798b6941ca88efd2e4ebdbbc45104851f9c6627f01acadc9cec3ca92944deb2b985022d1dd857281b4835bc37d05cb106f51108fafd37'),
	('2027-01-05 10:10:47.521862+00', 1, 'encrypted', 'key of completed with a decline', 'created', 'transaction', '\xe1a473938370665265cc8dcc42228752c7ad445c2ed51b35918ed4dc58fc3fef8551bbfe014fd2f9a4dc51e5c9a15222c51efb0f2d433ca2c8ba37dbc47514f6a9c4ab325754f97f23ee6130c15414266d9880aeaa9525a9413a25af09533a41fa6594b52ae3f98b50b6c8121b5d96e0f06d6de42f63602748232160c89573b6ce9ef2569bd9d7fd4d04aa2e8f96c005b0d21d334f8dea9883e833bcc82ff3e36ba3e9ed472f4f9cd4cbe14b5b2309c81f4c263a10c64ceeb5b05b1167c32966894bbdee48cf6ba576ae82794a2ed629362ad86d48a8a41caa58ce8a41a47090195daa6c33512444bbff63fdedbb8d97ac3647fd718cea8972ca005d60a308f9ccfaf6c174e2bd0df46d8ed0867ea65d0db3908303b59ee0e67e4b2949fba7c7cd7c0a2f28fc415b2cdb5822d263064a3fd76dc916e8c374a2a3'),
	('2027-01-05 10:10:47.531633+00', 3, 'encrypted', 'key of completed with a decline', 'reserved', 'outcome', '\xe1a4739383e00920dd77bb3d0bc6c221ae1d42bdff2d014caac5c11ef4aa820b6ef7ed0d72d48389cb9e56d45b417a17551ea9a73ecb8cd25740113f9d0221307b1b212b233b0a621e75142b40'),
	('2027-01-05 10:10:47.537856+00', 1, 'encrypted', 'key of timed out', '', 'outcome', '\xe1a47393834598191c22e24f92d6aae3d558e278ee90e2d7fbf454882f6d12a109150612a70650a2619c4d89f6b0320e67c70d29cf2449b7b087c07a30dcd438298bb8'),
	('2027-01-05 10:10:47.588505+00', 1, 'plain', 'key of call unknown', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.590389+00', 1, 'plain', 'key of call unknown', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.594839+00', 1, 'plain', 'key of call unknown', 'charge', 'sent', '\x017b226b6579223a2233616161323034302d663831322d343836622d386137652d353930383065633631323638222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:10:47.604749+00', 1, 'plain', 'key of call recorded', 'charge', 'sent', '\x017b226b6579223a2232356264616633642d653534372d343263382d613333612d363434366137663338346237222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:10:47.603031+00', 1, 'plain', 'key of call recorded', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.604001+00', 1, 'plain', 'key of call recorded', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.613365+00', 1, 'plain', 'key of call to inquire', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.614024+00', 1, 'plain', 'key of call to inquire', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.620363+00', 1, 'plain', 'key of without an entry', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.621108+00', 1, 'plain', 'key of without an entry', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:10:47.626669+00', 1, 'plain', 'key of parked', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:10:47.627438+00', 1, 'plain', 'key of parked', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:10:47.644348+00', 1, 'plain', 'key of call never made', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:10:47.644985+00', 1, 'plain', 'key of call never made', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.659675+00', 1, 'plain', 'key of running a call', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.661268+00', 1, 'plain', 'key of running a call', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.607207+00', 1, 'plain', 'key of call recorded', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:10:47.614601+00', 1, 'plain', 'key of call to inquire', 'charge', 'sent', '\x017b226b6579223a2231313862366432362d333666322d343236392d383837632d303534616635626138316538222c2274696d656f75744d73223a36303030302c22696e717569726573223a747275657d'),
	('2027-01-05 10:10:47.621666+00', 1, 'plain', 'key of without an entry', 'charge', 'sent', '\x017b226b6579223a2233386437383035382d333334612d346439322d613664632d316634343535313930396432222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 04:10:47.628093+00', 1, 'plain', 'key of parked', 'charge', 'sent', '\x017b226b6579223a2237396438393132352d323636312d343734342d393764302d373163643433343834646266222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 04:10:47.645456+00', 1, 'plain', 'key of call never made', 'charge', 'sent', '\x017b226b6579223a2266656566353662662d323062312d346632652d623561652d346135666134393533366332222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:10:47.65151+00', 2, 'plain', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 10:10:47.662083+00', 1, 'plain', 'key of running a call', 'charge', 'sent', '\x017b226b6579223a2231323635323438632d646139332d346631612d396435322d653437623462626231336238222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:10:47.678771+00', 1, 'encrypted', 'key of call unknown', 'created', 'transaction', '\xe1a4739383f1d9572699bd6460d13f5049883a0d3c7c2cf1e59de67279c8cd3afdbbe25f73861f7560ad134397dbd9364f3bb7b5b901bb323b16349c5e91e7b3d52c802671b7ae30ce4b349aeed28e81dd099c6463f534be7ce8f0c977c422c81168922d0276fea729cb6fa2d69b3902254d7c9ec35b92c9ba38a677b1103ca94984f4dcb41302bbb04759e6fe56e82f9c39219b0daed5b2ec7126dd40d123780d4fd7ed36c0fc368c0925617ada27b5d4844e1eda82e625bd977893e7749ea6a1d4b0d3bcd5edcabd3712f0668fa0a366c23d95d6b7bb58a0d5ef71d65c4f91382a03c6f9da1de4641592f50739e7c86c30a2dea0a6f45221856ef722ada895eea0eeb36ecbc29fba37e40cc6af180afe493c73f2c14a84dd8b7be6cd82b2609b3a242facac8aa2c54eb6e6f0062a1c0a506bdc22d3800bb9e0'),
	('2027-01-05 10:10:47.679715+00', 1, 'encrypted', 'key of call unknown', 'reserved', 'transaction', '\xe1a4739383d9f97211575b299023049a09cafcff171cab332d8dc0f066f88b75ae004f742357ae8a78dc61a3e36953b5cda17ba45a6921c3655871f984f36d90c48b8a2470779ca0cc604e4617cd6f3a5c2f18ffaaba9bd1fa1e5af7954cf943c2a00ca6df93fe4264aabf66d0f4b529aa5f4a6982ada1a985aaeaf7aff53edc3d671d113a4626476ed51b290ed6944afc1e44a27641c3a799d6e3d8da7b8227deff648013c2e4dc7e05786c250ba623b680beb64f05801153cc07708feb7952deca2ac2469d7d3bd158331a55d929d283f2fc11d0d015ab98578b4f059c46a52b837b73a8d790530cce5c93902e4718ac37a15ee78ac57a0cf78a1b85b5821d707f5330a73ca5fceca8c0da530511397613ea464b8c12579c1a4f72ad2e7f63505e5408c969b89755a1624ec2b8c19e0cc3573deebc38769710'),
	('2027-01-05 10:10:47.680777+00', 1, 'encrypted', 'key of call unknown', 'charge', 'sent', '\xe1a4739383cd94995b95c21880a6d30a9da0435eeb73056ca9cdaf725c0a12b5e82bd66781c6af7dc7fec926ca189920150c7ab2456184799a3c9a8a98617c5b49a9887f86ecdeb5bd8174ee3954c10d98801612f81e1c3b77595435aa19befdf316'),
	('2027-01-05 10:10:47.686698+00', 1, 'encrypted', 'key of call recorded', 'created', 'transaction', '\xe1a473938376730477017083d00b192c1c3740c31f32b805c6c976ec58efba867b52598e36ac45d81311fe3bd25e2109f5c812b0e6fbab47ae5dc1c1a078b79d48ff1331df943ab2d0881ced3994bc201a586359681faf15e2a3ae44ba7585fd493bcb5499b0bc25ceec2d167b954dbbff363dfde1b385a24f4972f0b31b979a3c040167a00562f2bcd1c77c1a762574d8ee0c93a05ff4c8057fa61732d2c6e132317c26f47f01f77934a5f358f9267b2ab59fc70c603f097a49f6a2c88d3c2dc78895fba603a32338024aa86ffa3709ea1f923d9c57697c068ac348598b7ea8ad74ce5d127575853fe1d10f0a8f863d2f70f3949e90c5dbe2bf292e4248f07833e035852bcccbcdd66ef08850405f552be2c0b536e107d881312f89a46eb8ba4d7934693876300fbdddf51782e0a864e59213a30b2520ac7a05'),
	('2027-01-05 10:10:47.687349+00', 1, 'encrypted', 'key of call recorded', 'reserved', 'transaction', '\xe1a473938307886f1b2f9d20442849f44232145df03aa2d85687808647ba98afd1989035e70b873ca8f0dc85b41479394f11614d4108c47e78e25e1862086d169c26574504214f8aa97059e857fe2788d627d697f44cd15f4625eb9ed09de953deb7c60716a7617a531053f38d43e3584b747611b93993c61e70bf860c66b15c254746729362ad5d511fb7c9adb8135b327e34d5dd3d8ff89c2e7ad2ef9e63cac6e0d03e3b1bb8157d8b48633fc1c9e859a7b5d678f5cd249ff9f8f9967bfeffc42e39ea6e6c670233b206e84454c29733a00278c68a60e9ae2cbb20d06273d3d0f742f8ff455d1735e0c4f6ff9e97a8ad07b6b454fcc07425f74c1fd9abfc8e8d266309684d8ce7bd98c84695551ecaeca775a2b8c60904e558028636f70b6bd7a939ab4db2ceff8c42e4d62b6248b3221ba1a88d617e43f3d8'),
	('2027-01-05 10:10:47.687912+00', 1, 'encrypted', 'key of call recorded', 'charge', 'sent', '\xe1a47393835786c5ad014a822cf98773ee4aaf751cdd3e2c3e02ae8c9f4a35de5a3f99341697781c6398cdd6758e334fb3b7e51ceff1fba531cbebd0af839b66cfa1d68427db80052fb115faed50ff3c6319f27d149a95ada623c6d14137524cd8e3'),
	('2027-01-05 10:10:47.68989+00', 1, 'encrypted', 'key of call recorded', 'charge', 'result', '\xe1a4739383689c6021ca5bcc70b9300151f53877c385900438ca4fcf59a7cca4ef2c9a635245ac35e485d44a0fb21b9dc6867c452e0e5d6d1198f64faffadb3dc90c5f556fbe7d0a34d0688efe94bf4dbe58c372e7d12516733c80a5dec4e27c800cfbf01275acd53243d2b4603d4615c00dc65531e1644e1722432732edfd2434519bc6951d122689928a455d5aeb6f5874dbc8ec1f779543951d2b4b4672dfbbe9fc1520a6c68e01bccb97e685147b40ef5005aa220a90c9c7a01f4f4b2519cf338eee347d6f45894f649eec16689aa800af39915d09b1c2f0e0f99bac74675077fe93c890986cd9f912446d4033ecf9019b8f108023a194f9bc5187cab93b4887f56c621e1afb711fd536d1bc50d87e0b67e80ef4d00a2f41d62e2aaa74adf9cab33fc287177988157485f058f7f646cb00746cd5fc471f68'),
	('2027-01-05 10:10:47.694768+00', 1, 'encrypted', 'key of call to inquire', 'created', 'transaction', '\xe1a4739383e4eb2499c3f67c9fca87b2013ae2ff75c3bf6ad16ff340e20ee22195fccac1d2f5ab90fa4aa7b36fd233e94018140d49f88078a2858c66a4e42231fea0ff56898cc9f8e15d7cd08e81d0c5b57ff84fdd418034cfa6086b1bed9174a56b8a635b535c5abaa70adb2538eef0400ffc893d6f03aea8a5c3acde59beb35bc371934f1eed04f91c72eb01813790452ef0c3ee53f99de330b458fdc37305fadc13851c35df661222d3966cd7601c8227f1247f9c937c26431f58a1d8428fd5b6344febe776ff620694d4295c4fb4e369d8a716ae6f0f15f518971a9006b8dc00858b75a77744216375a4fd59dc9039960f639cc31c47a12e57ed3bae9bd9bc580189f6efaec79d531084a0bcaea4acacaf3f1103e7cccd3bbea79cbdec22f5acda167d4fc7785d6a4ee0a0f39afea82c1b351e5675849f11'),
	('2027-01-05 10:10:47.695369+00', 1, 'encrypted', 'key of call to inquire', 'reserved', 'transaction', '\xe1a47393831623fe35457ecb862a14b39ff8edf8456adb0cc2e847260286c793278257cf81954c2274d7369cd32bb265540055aa25bd610f642f5bcc335128fc8bf49afa5d2a6415d4607de2d3b2828a3e53aecaed25cf47065c608c41ba5501e17f30e55f562dd65ee0da23c1e956493baddf22b349b4c131a8b865bcacbff744c7e8f31d34cb35ee258adf5ae9c5890894d3f66b6779cc38ad82ea1ff67de542244aab2857a9fc2074fee57ec33666a5215935b160ca62d057b1774a9963e03dcb8eb573436a019944c98646b0816af257fa7f5ab1f6bf092f2578ce67c2240ea4218780c203a31985a184d112483482e852e72a41563cf76cd788342a10605e7bfa9ce4a92cd74db4b5d9b494f53f09be80cca9c1cb7c7901eff96e3a56db00e629eebd52412136459e9cfaae797baa440f9798874d947b60'),
	('2027-01-05 10:10:47.695923+00', 1, 'encrypted', 'key of call to inquire', 'charge', 'sent', '\xe1a4739383ac9331c7d6a6cf71accbe02ac8c507196194f4ee6627ed9ffd6af904dd8dd14e8d47a079f07d71f203170a3d576f63601bbc49aeb55d6dc7af57440bb47a502128d88ab86fbe392e5aba5629bc3aa55ed50c6d619fc590fb86e7910e50f3e2e6abe5dc7a2910cbb9992dc4e0e5'),
	('2027-01-05 10:10:47.70096+00', 1, 'encrypted', 'key of without an entry', 'created', 'transaction', '\xe1a473938389a134c16fbc593b478e7e5fb2e4a6bff3249e047d366670c7ca34e548a1d99cfeb433affaa555c23e5a55e811fa7738d3763e9488682041979af7dc700e87c48b69fe0b3098254fbcf058c4b8d1b04e4a4d63b90b7dfb43e6532974348cd49dbe8aba163ce38a277015e8550a03f9cef92afc842458edb6afe62da14a4a73ceadf38abfcf2db5917213fffeb0c4dd54d06fd8f892cab3f4d55126e5d38cfab2fa0da24a91349b0f8738bf9fe60752f57d4201b38827d06c104e1275667db88cc9f2143ad9aa231cf681222994df498db886b44fe6e8eec6de3d8beb98c0f317e674f282d424842f682415408d6e3ed66c06d75b1d2e8235a1e3d6eaf1629f189575f33d5d06b7abd47623076c696dd409dd0a446c9717a157c70d4b8d035ba02c2404f0aea6a62dcbb26c9976881cf1d7846b50c2'),
	('2027-01-05 10:10:47.701989+00', 1, 'encrypted', 'key of without an entry', 'reserved', 'transaction', '\xe1a473938308f0e752bff6447dfc49beb7692ae63df387ced50d8ee65db2fa4d919b0937ef3a230d86b34bc97ee430f0433a4c4b05691050191482ad17b6046ffb7c04ab6f22daceb6e53c6811fcf4b66945b2fe4d12e7af42fc48a3a313b360953e643374046ef0beaa9223a029a555484233733597635af253adbe1eaae6fe8c7beefc3dd4dede7f499107457b2737935a8ddc265dd1bdf9fb86f3b1f7a03600b472a6661b5953caaaddc9b20c11f359c76b77d7b74d2da8ebcfad482c6ef6758ec5687f76b6288827ffc1c04429b234eaaf7e97fc526c32443200dd58534d6a65c049c7bac3af46a69dc1b221b6b5f24e5034fd8a84018369cc2c000c60d949c623d8bba82f5530a8a37c65c965f413f1a77795be857ea69cefcdfa5fa5f2d68a5f1e28b3dfcff0880054957203f1c6236bd9c3d88387ac42'),
	('2027-01-05 10:10:47.7026+00', 1, 'encrypted', 'key of without an entry', 'charge', 'sent', '\xe1a47393836f2e5dadbafcb838207cdc41e855c20d5568c9fdcd0a7cfbed1fb299762a91dc24070e8c9612d8b9a13a0895d8462d5db962e088882d632bb0000edfe82a050588f4a80b94942427243bbf8211f3399cff842b5211a3cc2e3cb04653d4'),
	('2027-01-05 04:10:47.70948+00', 1, 'encrypted', 'key of parked', 'charge', 'sent', '\xe1a47393831aec2e61fa63c0d59de846674450613cf1374574598f346e7d50413771a62b9f91fae1973edeec1f03ca8d381efe6b2ea57e4e65f6faca5d5a68d6e7f9e5b842d5762ff94e2b3423d05493a57ebe957613ea625b3ea06981262c5f0f65'),
	('2027-01-05 04:10:47.708005+00', 1, 'encrypted', 'key of parked', 'created', 'transaction', '\xe1a47393838160d16ff0b0328f84b7f51432aae27bb381506dc868fa3c12f27da739817fe4b8e518664e16df1ff506e5b7337083cb9ca19349f50aa6eb931dfdf9f196457fdce20b7a9e25a6adac03f10b6287cf0d04764b74879dc29bdd82779675514c39a196d2b2f7a11a22b9aba1ae1e17d55f75f571133fa882a5cc72ee46efb05f69007cc8807487e05c19a901be7f2386a096c52f2268aacd8f46abb4fd841dd268a371cf1f23463700d99ca652b1c4f1faa7605ff42ee0763c0ec92245249f23c074cfacdc01c249a7894237e069bac00cf07af1a097c0abd1701facad317b7fd318cc2a99dc545c01b7fc423231f4ebfb8b39cc5274b4478af41cfea426a415242571af00108cb6cfe899cbaecf0c9890ab53ffd8f00858789432f8abdefcde27366bda5769428e153b1d800499e08ae3d042f75ec0'),
	('2027-01-05 04:10:47.70887+00', 1, 'encrypted', 'key of parked', 'reserved', 'transaction', '\xe1a4739383801745e7714e43029824fc8e43908b94b49bdcb3338b8df0d16181331a83bb14c9687be504c9cd1919b141859946fc46917f42e5535e70b560209b114061235eda86a798b14a5aae66ed23a6749c8552167250ff96e3ee7647119e644d1dea8178a94d4c7e15e1e7feb839d56b64b355a31b9c868cea4e92b1b084891a0f1e81c6d16f6718c7b30edf9493dc83393e9ba84329eb32f261816c30bd83af29676aa6339f53b9dc2a279ad221e99b7efa82dca64e56085c26b5abad94ab351335163fd5c5d24384007db84d70b78145aee2b5068ee0d2f76b4b6339f41042e71660f8c10b078410daf4cfa8ac57cd2f36b5a83178c1e0d881bd712b0df47a881b70c68413acd94e9d1200d16da7b750e78996482a110bfa4094dde424f2ee25498da7b9c50c7b81fde7a5c066e64d9703f55cc35b1dc8'),
	('2027-01-05 04:10:47.734637+00', 1, 'encrypted', 'key of call never made', 'charge', 'sent', '\xe1a47393835230cdb94ddd542c85b2fb855c12184f87d56fb9c663a2eb158ec48a392bc5acbabe36067a3cd02956d4b9e5c8376d09dc8ae53d8d2470495e75069a3764cd61f1b5aa72c7bef120a93cc1f2860d57f03e675d63bae8b29bcde4559663'),
	('2027-01-05 04:10:47.731505+00', 1, 'encrypted', 'key of call never made', 'created', 'transaction', '\xe1a47393833ec0800cd97e1af6ca4a7e03fae05e82ad7d3fe43281a39ab02a9ea95b653a2e5dbc627c26d8980eb49c32963b62d3e97ef2a25fbc082f8da9c4e34da729bb4a8a9997bd9b9259c356dee437a3127064671ff0172e5b379f23b302f856ae91d0d9c29ad6fa48bceaeee67205caf4256252a442b1aa7330ded3e4f2e9f2ea1e4c03e72197215191a1e443e5764d5876486c0de6a31accce1e143c5d74f4d34ae714be9e6a96596def04d5363313c81eb7d98eaa098ba770778e6127902cc178272b5818237b33290a0d759978ebed25c88047b322513c27235f502d7709e7210faee67dd6b52cc9a64e7f55688e1bc9b2773b8efc1f625d44371f05b2f57f5f87ede216956a03587560c2b43e71acc3f7121fd76a14c208645e2c4c5420a59b6919a7c43dde4a23ef5635414b6cae2b640d76460647'),
	('2027-01-05 04:10:47.733732+00', 1, 'encrypted', 'key of call never made', 'reserved', 'transaction', '\xe1a473938356ca05e40610206a0bcc177f7a2d4f00208f3a230d6ec21b92c107948282563c8d8a641b41f589bf35b5fb7d918b043b4ac86e908799a580ec7192b9ffc425d915c5fb23cf27e683694baeb40e9a0569882deae238ffc9ff587da95227cb625820ea07d80a53c5a5ded75abb91ba258422d47848d8fa91dd108acb82ad76ebf3d03359ee61dd8f7f62ea91f1c99d381913c8df2a813fffe12c2942ba03ba4ddf867d7016b96a9042291ed46c7f432c49ef6a01d8f07a42dda8b68bbd21dbbaea0da1289a52ccf35294eb4b23f60864c732aa15791149b4be9c8b03e657ce4dcfdfaf2ef0f8a1b42608b5bb893f7d095d97c700a4b5fbc567d45937180ea3d2c6480684bf3f55b9ba74b619d4f18fc5ee77119082381bffe560f4ed86b65c9b3b6cc7df8817134a5d1c04de9a44beb7af927029bc6f'),
	('2027-01-05 10:10:47.744348+00', 2, 'encrypted', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 10:10:47.75278+00', 1, 'encrypted', 'key of running a call', 'created', 'transaction', '\xe1a473938354ec0e7c7c85e9bffc665f043f65f931b745c88066781d4eacf3e0027d1ead910e563e499ed7cd65781f032e4bb75fadc2f5617162b0ea94a05e3e28cb349b3d8530429f53e3945964a35ded2c0ddadcfbc16d9142da576f0a9857dc0ea0761b5c9e96c95c923130b08330f70eaa888146c305b493f3f1eff788ffd74f2cf9bc0ea4006847a80232d417934c5d926db47faf678e8cee2d829e0a5216738ecd184857a7afa3832520f6f985658d720166a59885f5a0d182f7dc605e7c8c6bea8e3f849dbdf1a3c8766daf33da2bedab29c6f1fb4612ac304a104850e77da3664905358dd870ec04a3fc9c9dcd25aca6ecf252dbd6fd20ab3cb60f4213e586d9e78c12b46e9e27ec0121dd02adaa8ab076828c2d2766694388004f3485631d7553dd3242d0a7913ffbd808d298657def8e5300f89218'),
	('2027-01-05 10:10:47.753869+00', 1, 'encrypted', 'key of running a call', 'reserved', 'transaction', '\xe1a4739383ed6ca50a79e87c764064d1cc3e6ba5586374decd0e4c66bc3d4f4f8127c0730cd65162cbb0220364360804110eeec48623af8d5960f9cb66691e6f9c3291665a6584b5aa3cfd363dd9ea0b329f95b7f44c3cf2beef5208ccce227bbd14a3358cac3ef11d9286e6e28a176e8bd7d562413e897a86a9a390d06f56bb962e9015220fdd7f4cf36bcf9ce684c674b8094765c33535e5f2fc4565990cd57ba4a233bdd678fca8274f554d23963b1dda325ff5729ff65c59bdbaeb224813d47ca0b4bf13861609a9126ef54733da7ea7584fac047dd2df651607923345675a60ad779e1f181c61f29f42e08a860f03cac717ec54bd817414288a6fe52c968585f42f64a2fbd3050d6f771513de805c9c162a8e6e4df98dd6be4f45140a829dd2c88851f9e548681173aaff2a61632c3daf315085d8092c45'),
	('2027-01-05 10:10:47.754888+00', 1, 'encrypted', 'key of running a call', 'charge', 'sent', '\xe1a473938307d7cbc83546109e5a2b6a77a4a26342b5cb8e550b933afe9577860de611dde0f084936a26faac3ae8347ac04d7be35313082368cc924efe01f5bd3dbd8a7f3ee65c73a48bed9bed1802d64b13e7b39609b1edb02a07373d43ee680651');

INSERT INTO public.idempotency_renewals (owner, lease_until) VALUES
	('bad4f5e0-4b44-47af-8dbd-53d72cc6789a', '2027-01-05 10:10:51.656136+00');

SELECT pg_catalog.setval('public.effects_id_seq', 92, true);

SELECT pg_catalog.setval('public.idempotency_outbox_position_seq', 8, true);

ALTER TABLE ONLY public.effects
    ADD CONSTRAINT effects_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.effects
    ADD CONSTRAINT effects_provider_key_key UNIQUE (provider_key);

ALTER TABLE ONLY public.idempotency_inbox
    ADD CONSTRAINT idempotency_inbox_pkey PRIMARY KEY (consumer, scope, id);

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (scope, key);

ALTER TABLE ONLY public.idempotency_migrations
    ADD CONSTRAINT idempotency_migrations_pkey PRIMARY KEY (version);

ALTER TABLE ONLY public.idempotency_outbox
    ADD CONSTRAINT idempotency_outbox_pkey PRIMARY KEY (key, "position");

ALTER TABLE ONLY public.idempotency_phases
    ADD CONSTRAINT idempotency_phases_pkey PRIMARY KEY (scope, key, name, kind, attempt);

ALTER TABLE ONLY public.idempotency_renewals
    ADD CONSTRAINT idempotency_renewals_pkey PRIMARY KEY (owner);

CREATE INDEX idempotency_inbox_expires_at ON public.idempotency_inbox USING btree (expires_at);

CREATE INDEX idempotency_keys_expires_at ON public.idempotency_keys USING btree (expires_at) WHERE (expires_at IS NOT NULL);

CREATE INDEX idempotency_keys_resume_at ON public.idempotency_keys USING btree (resume_at) WHERE (resume_at IS NOT NULL);

CREATE INDEX idempotency_keys_unfinished ON public.idempotency_keys USING btree (open_since) WHERE (expires_at IS NULL);

CREATE INDEX idempotency_outbox_dead ON public.idempotency_outbox USING btree ("position") WHERE (dead_at IS NOT NULL);

CREATE INDEX idempotency_outbox_dead_id ON public.idempotency_outbox USING btree (id) WHERE (dead_at IS NOT NULL);

CREATE INDEX idempotency_outbox_due_at ON public.idempotency_outbox USING btree (due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX idempotency_outbox_failing ON public.idempotency_outbox USING btree (created_at) WHERE ((attempts > 0) AND (dead_at IS NULL));

COMMIT;
