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
    SET plan_cache_mode TO 'force_generic_plan'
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
  FROM generate_subscripts(its_owner, 1) i LEFT JOIN LATERAL (
    -- The limit keeps this a lookup for each item, whatever the planner thinks of the table's size.
    SELECT * FROM "public".idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i] LIMIT 1
  ) k ON true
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
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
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
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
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
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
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
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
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
    SET plan_cache_mode TO 'force_generic_plan'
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
	('2027-01-05 10:24:51.716114+00');

INSERT INTO public.idempotency_inbox (expires_at, consumer, scope, id) VALUES
	('2027-02-09 10:24:50.618316+00', 'webhooks', 'plain', 'event'),
	('2027-02-09 10:24:50.620818+00', 'webhooks', 'encrypted', 'event');

INSERT INTO public.idempotency_keys (created_at, expires_at, lease_until, open_since, resume_at, retention_ms, owner, attempts, scope, key, state, fingerprint, entry, arguments, last_error, answer) VALUES
	('2027-01-05 10:24:50.36714+00', '2027-01-08 10:29:09.56714+00', NULL, NULL, NULL, NULL, '3be82138-aa9e-479d-bae6-c73592426b10', 1, 'plain', 'key of erased', 'completed', '\x88a4f416719b697d3064b772eb3c69e7571428cb48b66ec7004d4aa6c92801c2', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:24:50.389261+00', '2027-01-08 10:29:09.589261+00', NULL, NULL, NULL, NULL, '5d70585d-001e-4ee5-a098-7286869b1cda', 1, 'plain', 'key of answered', 'completed', '\x3205184c8cbe93b1cba9d1f3149e4c59d1079f72e30586a6a624e2e795507470', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 10:24:50.399163+00', '2027-01-08 10:29:09.599163+00', NULL, NULL, NULL, NULL, 'f1d623dd-4ed2-47a2-a730-5f91ca4ff122', 1, 'plain', 'key of answered with headers', 'completed', '\x579041638cb706002619917f57e6e57d6e8ee00d7c4dcdc8387e6c64166dffe7', NULL, NULL, NULL, '\x0200c90000002e7b2265746167223a22572f5c22362d3639554879426b6c377a55614b342f367157564d4f6761666a57675c22227d5a6fc3ab3b31'),
	('2027-01-05 10:24:50.406843+00', '2027-01-08 10:29:09.606843+00', NULL, NULL, NULL, NULL, '30c97932-cae4-47d0-b77c-a3a0cbb52da9', 1, 'plain', 'key of declined', 'completed', '\x3fcb69e9d6973babbbb62f43b1b06c7d9b150f64a13720866ce14d27a2d1f2a2', NULL, NULL, NULL, '\x0301920000002f7b2265746167223a22572f5c2231312d446264574d73773573676e6d6b57714f37615054797437373866305c22227d7b226465636c696e6564223a747275657d'),
	('2027-01-05 10:24:50.413465+00', '2027-01-08 10:29:09.613465+00', NULL, NULL, NULL, NULL, 'c80e556f-f384-4d8c-b970-821aede598d0', 1, 'plain', 'key of too large', 'completed', '\xe14317cb40d7bbeff4a38ed87899233f861e6e2a003c3ba0e460568acbcd80a8', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:24:50.422139+00', '2027-01-05 10:25:50.482139+00', NULL, NULL, NULL, NULL, '37016845-83da-4f92-93c1-03e62a1674a3', 1, 'plain', 'key of expired', 'completed', '\x4ab8ec1fda9390b534e5a5bb3eab299bdcb2fbc57ec3a9e9b106f4be0a5b4619', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 10:24:50.530257+00', '2027-01-08 10:29:09.730257+00', NULL, NULL, NULL, NULL, '14493d44-863c-4486-b2f5-967d1773f278', 1, 'encrypted', 'key of declined', 'completed', '\xaeae6becbb0de228fc2d8dd4a814f5d7b787a7ad1e8e0ce84f8198c836bc8cf3', NULL, NULL, NULL, '\xe1a47393839a688a1134d87cb681012d6351777fa9fb883639e35157ee19ca4092a7df970ddb2428095af0a3f57bb90690124c691e139b98f4a108dd9cd2e5c594884c4c2c3471457a316788f04f544e80b91495099c6f455267cb70dae67301a99179b9cdd0f82b'),
	('2027-01-05 10:24:50.42687+00', '2027-01-08 10:24:50.443723+00', NULL, NULL, NULL, NULL, '305aa9d4-92d8-44bc-9f64-c5d702e295d5', 2, 'plain', 'key of closed', 'completed', '\x28a871a72fe4b57ac5dd27aa7cf283a3c843ee66a08199e4b995b8cfc1f3d9ec', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:24:50.447291+00', '2027-01-08 10:24:50.465816+00', NULL, '2027-01-05 10:24:50.448561+00', NULL, 259200000, '6dd677bc-9f84-4fef-91ce-759ac3241ed6', 3, 'plain', 'key of completed', 'completed', '\x4f076a79914c823cd8f69e295e5528e448157e1336fcfa936644c4e9bc2e576c', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c65746564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 10:24:50.535223+00', '2027-01-08 10:29:09.735223+00', NULL, NULL, NULL, NULL, '376fe257-e26e-4875-9064-08d2dec95d4e', 1, 'encrypted', 'key of too large', 'completed', '\xdaf1edc556a8a6fde53dfdb138ba02e1f116af2c3842c202523a2d584facfe01', NULL, NULL, NULL, '\xe1a4739383dff2d70b97af49a78353df82a055979a698347f05b23a2be761681393e'),
	('2027-01-05 10:24:50.470085+00', '2027-01-08 10:24:50.485064+00', NULL, '2027-01-05 10:24:50.471185+00', NULL, 259200000, '89e86083-d92e-4e34-8225-e574339618ad', 3, 'plain', 'key of completed with a decline', 'completed', '\xd85556cce2cfba198d21b2f39d8e2f1fb907d32638e0997207cf02feca73cac6', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c6574656420776974682061206465636c696e65227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 10:24:50.488566+00', '2027-01-08 10:24:50.494481+00', NULL, '2027-01-05 10:24:50.491148+00', NULL, 259200000, '8201fdfd-81ab-418e-a613-4b0eebebb9c7', 1, 'plain', 'key of timed out', 'completed', '\x1dc073de8ee1045d7506aec50a0193304a63a767c173bb12d43f3a729af3b485', NULL, NULL, NULL, NULL),
	('2027-01-05 10:24:50.497631+00', '2027-01-08 10:29:09.697631+00', NULL, NULL, NULL, NULL, 'afcd869f-dc41-4db8-8e27-6d6f0284ca7d', 1, 'plain', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b2276616c7565223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d'),
	('2027-01-05 10:24:50.501863+00', '2027-01-08 10:29:09.701863+00', NULL, NULL, NULL, NULL, 'aec056b6-f36f-43de-a735-0416880bd5a8', 1, 'plain', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 10:24:50.508355+00', '2027-01-08 10:29:09.708355+00', NULL, NULL, NULL, NULL, '927d270b-b2fa-46e3-bd9d-36be68063c46', 1, 'encrypted', 'key of erased', 'completed', '\x18440bb232517afc69b8711a1e17cd57f9b14dea049c740e459ca3bb09c0496a', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:24:50.519485+00', '2027-01-08 10:29:09.719485+00', NULL, NULL, NULL, NULL, '771de63e-78a2-494b-9b44-21ff6f2bce48', 1, 'encrypted', 'key of answered', 'completed', '\xcd587e20574f35849ed9b8ac98988609ca3a8b2a0cce966263dfb079934bbb62', NULL, NULL, NULL, '\xe1a4739383cece61a05be6fcd02618a64ada44ad1991fd7a4b5ad8471a50d23e87747f763c2f1beed02597167b3ef5dcb3c8f04531a85525f816d1d09f0571148e7401aa96955f285b773d45ab7a36283a167fbd7ad01cc03d8750cd3f01758a7375c1'),
	('2027-01-05 10:24:50.523998+00', '2027-01-08 10:29:09.723998+00', NULL, NULL, NULL, NULL, 'fc3ecacc-ff4b-4073-99bb-162de4f8e654', 1, 'encrypted', 'key of answered with headers', 'completed', '\x12c1861c77bc96f73e2d85ef870a4e99f06b5a83b6a1fc83b602180fb9958f42', NULL, NULL, NULL, '\xe1a4739383668c32dc0934a63261e72bf92d7542d6b4839ba4481e0bca752f04b4f0ba88c8fbdb869a11a7685cce4bd35018d27ed986d1c84ea29d81103ccdbcf26989291cda5daf7e8bb5422a92e14bdcdd95287be87e4d137d5b41'),
	('2027-01-05 10:24:50.539913+00', '2027-01-05 10:25:50.599913+00', NULL, NULL, NULL, NULL, 'c39484bc-d92f-426f-aaa8-791b53743deb', 1, 'encrypted', 'key of expired', 'completed', '\x6094f6c7b00946e38ce6f918e62da5d0ec03462e01934a23f4d6005c84d1262c', NULL, NULL, NULL, '\xe1a47393839b2146cdf3bc30e7e1702e4cc19b102fb7584cc30eec38f46c9c0aa6caadde549838028316b7514b477fd8cff38f7d83546aea73ccdca97e77607f0c68bb6593408854074df899c2822f072d2ece4412f89b708f25662a4bd82ec0e77545'),
	('2027-01-05 10:24:50.543576+00', '2027-01-08 10:24:50.554883+00', NULL, NULL, NULL, NULL, '9eac6703-b461-48dc-aae0-fcb8f347e781', 2, 'encrypted', 'key of closed', 'completed', '\x2ccef250c079475b01407041ee0d70ff70f74376b1c212bb731e7c35424fd98d', NULL, NULL, NULL, '\x00'),
	('2027-01-05 10:24:50.574838+00', '2027-01-08 10:24:50.585329+00', NULL, '2027-01-05 10:24:50.575764+00', NULL, 259200000, '09c67fff-01b3-4dc0-adca-9407dc1c498b', 3, 'encrypted', 'key of completed with a decline', 'completed', '\x19c3418992d458b1efe3600354addd8d64dd9375bdbf0816798556e4431e9026', 'pay', '\xe1a47393833ac5ee308e371dab5e700c24f6a0bdc0b16569218ffd466836078fbe34baa9033afd9cfd4792df0be41cf97786e97792b0c11087cfc2e039079246519c969500cd01efd925574ba09e881faaf8ebb6dd891fdc86b648ec268eba461dc25b02d9a85584b950409b2e7f87cf8774d859869667bff3d2d05f44e2d482720d4c0d0e8604fe2552d2a550fefa18a03217f3d0bf5e5ec694404ebb04821e6919cd12baa0fe8adc12', NULL, NULL),
	('2027-01-05 10:24:50.557763+00', '2027-01-08 10:24:50.572124+00', NULL, '2027-01-05 10:24:50.558943+00', NULL, 259200000, '80328566-9534-4eba-a562-71c8f31dc05e', 3, 'encrypted', 'key of completed', 'completed', '\x98feba4f8bb5df260872e23933dda3b22c79631e9441c325c7767459dcd48657', 'pay', '\xe1a4739383b80ebb91c8fcc1d64d4c23860f73438dee2a7aad67e4eac2cce0ff6412a80c2b09a1b2a88b2c9c23b9adc4a7e1acefaa6d62a619b24c6a601235faccd3fa4c06d40abff983fa1e54b5673c1fa7582c158c7ea8bb84739fb0c33a35e43c8a22690557c3ca2e5bbb10d3ea2f8ae329c0bb6cfd104980b9cc45aabf6344a9dc6b3d62a7d88378c462defe622ab8e8b0d9ecf18f2ffdc3ed', NULL, NULL),
	('2027-01-05 10:24:50.587889+00', '2027-01-08 10:24:50.591649+00', NULL, '2027-01-05 10:24:50.589383+00', NULL, 259200000, 'cedec7dc-75e4-42dc-bb03-63878cecdb7c', 1, 'encrypted', 'key of timed out', 'completed', '\x521e9bce36dd141dba94374f7d65d58d5f8e899eb5c00f6490f863c712f921db', NULL, NULL, NULL, NULL),
	('2027-01-05 10:24:50.595474+00', '2027-01-08 10:29:09.795474+00', NULL, NULL, NULL, NULL, 'a37538ce-e7db-4ed8-bf73-98f7daa9eea4', 1, 'encrypted', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a47393830b897714c4f9884576e7f324ffb8d38ac105d5c2ebb3abef7dc27f80f959356405ce40a89f30767e14f67e7579c183f4abdc99b5b1f43e33528ace234f153fcd58053b805bf7adcc0037f0b2ffc7e8c0194f053530be07b23b310c2fb3ce539b66d80aa5fc0fc7cc9c71efba65752f387274af3d5feac3387e49e9bf1d5816525f454e20018c70696753db7976fac51c6b4e6f5228c491ddc9aaec2472457c8861cc7a568623903e286cfccd873a6ce685388911990674be02641fde93790ac7bb41e335d3e1a95678fe76a57a31d8a4409f118be97770eda1960460526abf6a7aea273f8d2297cf0c26b66ecff70cb6eda0013bce46278235bcc7ff454f5b60815e386c5c3dfb0c26e8b2b6f8360f75c55c044b1cea07e5432546983f6ef274f970c5af6b95904fe30b78b6971ee04790d84ceb9bc8201556dabb01ee92e236'),
	('2027-01-05 10:24:50.599415+00', '2027-01-08 10:29:09.799415+00', NULL, NULL, NULL, NULL, '15703425-18d4-45c5-9b58-b76c28669513', 1, 'encrypted', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a4739383998ac188ae1305e250f34e0e410ce64896c76fbc5d4612494bf49c0362469b674b7f1abb2111a7b9cdc7d364cb1e15e10405d75ee394bde8e873956ee8cd1c607ed8a46bc44ff99524'),
	('2027-01-05 10:24:50.625893+00', '2027-01-08 10:29:09.825893+00', NULL, NULL, NULL, NULL, '92b40a67-5fd5-4531-827d-9c92ec98cf44', 1, 'plain', 'key of released', 'open', '\xd908a921e41858a40c421e5f2d71a80312de9e37d84839eb27296105d7211e07', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 10:24:50.631064+00', NULL, NULL, '2027-01-05 10:24:50.631857+00', '2027-01-05 10:24:51.866006+00', 259200000, 'fbbd991d-d837-485a-82df-3a92f66bd85d', 1, 'plain', 'key of call unknown', 'open', '\x0e4f3735314b1e0f749ba2ac0d9ec24ae44fd2493c55db5b3d997c0ef8191d5d', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20756e6b6e6f776e227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.639133+00', NULL, NULL, '2027-01-05 10:24:50.640023+00', '2027-01-05 10:24:52.080927+00', 259200000, '896c39ee-9f30-41eb-a0b5-dede52c37cc3', 1, 'plain', 'key of call recorded', 'open', '\xc0be68f59ae4e4f08328047e94906b6f765b0c619dcac76746bd5746f9942d8a', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c207265636f72646564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: socket hang up', NULL),
	('2027-01-05 10:24:50.649628+00', NULL, NULL, '2027-01-05 10:24:50.650879+00', '2027-01-05 10:24:51.84716+00', 259200000, '9c5ecc17-3920-40aa-94a3-964a5d48526a', 1, 'plain', 'key of call to inquire', 'open', '\x8e2ff2dd1713546277adbf8b3055abeebb48689e92aae5984e3dc1d85772b798', 'pay', '\x017b2276616c756573223a5b7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20746f20696e7175697265227d2c747275655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.657373+00', NULL, NULL, '2027-01-05 10:24:50.658272+00', '2027-01-05 10:25:50.660734+00', 259200000, 'ac2eff67-b59f-43ed-be73-0f1bb58186cb', 1, 'plain', 'key of without an entry', 'open', '\xb58febd4e4ed695b0d19ae014c2b2fc4ceb4594cbcb9c32b66b1418dc3019be2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.663554+00', NULL, NULL, '2027-01-05 10:24:50.664369+00', NULL, 259200000, 'efc004d8-5b03-4498-a03f-1760fd3f54be', 2, 'plain', 'key of parked', 'parked', '\x69f2d62991f92770c93ea394a4dc1854759939ce49faeb325b84ddb2e1b22ce7', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a227061726b6564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 10:24:50.680155+00', NULL, NULL, '2027-01-05 10:24:50.681123+00', '2027-01-05 10:24:50.688724+00', 259200000, '8c3fc202-7c44-4154-a81c-6f6cb65e621b', 2, 'plain', 'key of call never made', 'open', '\x60f2f4424b34c2c429bd84db9aaa6a17aded4e665538eaa322cc6767ffeb8ea0', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c206e65766572206d616465227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.69191+00', '2027-01-08 10:29:09.89191+00', '2027-01-05 10:24:53.69191+00', NULL, NULL, NULL, '91ebffd0-394f-44b6-ad6f-95a695460d3c', 1, 'plain', 'key of running', 'open', '\x4875f758cbbd37c51a064a3835ed2caf78c4d5a7502d673d2188eb67a303a475', NULL, NULL, NULL, NULL),
	('2027-01-05 10:24:50.695259+00', NULL, '2027-01-05 10:25:20.695259+00', '2027-01-05 10:24:50.696233+00', '2027-01-05 10:25:22.063259+00', 259200000, 'b1e638b3-6996-45be-aa8e-b670a1287598', 1, 'plain', 'key of running a call', 'open', '\xc3b30345ba857a0da31a0bedf1e9d0dd3950dce832ce69f1e67f0cc78053fd51', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2272756e6e696e6720612063616c6c227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 10:24:50.700931+00', '2027-01-08 10:29:09.900931+00', NULL, NULL, NULL, NULL, '868c1fc9-0da7-483d-9886-c9b98377ec79', 1, 'encrypted', 'key of released', 'open', '\x4bb9e7c6c4d6123784cc8f8d1f438dbb5daeba92631e9754547a95c59e4088d2', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 10:24:50.70593+00', NULL, NULL, '2027-01-05 10:24:50.707032+00', '2027-01-05 10:24:51.749224+00', 259200000, 'b8f05c90-f4d2-49c3-9b81-cf183009642b', 1, 'encrypted', 'key of call unknown', 'open', '\x9ed29f7a5e1c11c8719e58326ac08a12162ccdf698fa0a7b0ecc92b12161dbab', 'pay', '\xe1a4739383ec535db07a01b85488dfc321fd83d36df3b8a66e20a6930799053d81e1b0e1f1fb9c050d17e8fabbd80a3b099e2c60d4111abd4cb6ceaa1a55692f353411eb856ae02c214ae38ab133311687012f41eedda1deddb05042c60f6e39fee22a8cc3692a3b94f09ad0482eaea9dd38e1d3f15e72dfa95d1bb5aae1549d7cea1b3e8d112def290bdaa187d587086d1e5310e2ab785b6c98e0af6d5f', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.713064+00', NULL, NULL, '2027-01-05 10:24:50.713956+00', '2027-01-05 10:24:51.806862+00', 259200000, '20f917bc-cb57-4ad0-9721-3186ca579d6d', 1, 'encrypted', 'key of call recorded', 'open', '\xcb64d13ee81f8e00d2d3aeca5f50fb33e70aab133763aab07e70e645aeccf6ba', 'pay', '\xe1a47393836a8b150be36c7d83b11cfe21cc86efed81fdc7c938676eb4fa180c3285788c0d7f33e14e973b49f4425b2840fb1227f8e125566269aad9b5e96e7dbb1089ef2a0380a756959b5496a4b5ebfabf720005d097d1a15aec312425c023b08eb5dd086fbf77e93ecbb024ad13be919d45d59cc1453cbf69078b53df363b51222d492c5a1a9059999ac4ffcfe9b47eb85dba886e66a8faece53bcb4bc1', 'Error: socket hang up', NULL),
	('2027-01-05 10:24:50.721076+00', NULL, NULL, '2027-01-05 10:24:50.722058+00', '2027-01-05 10:24:51.750456+00', 259200000, '98751d44-798c-4f26-b8dc-811d6f78971f', 1, 'encrypted', 'key of call to inquire', 'open', '\xbbb0f140cd438674221b539e7e76d37df10f3976681479e5e185898136ce92cd', 'pay', '\xe1a47393831184501f29b2e9df86b43b2030b409f93be0f9188e0c409258e6bd11e9c55b83e4a0b1cac0182f7dde35245dffe9971fb97fe00b06ae092d1420a5d82ae7ec04c9df4c90b3d174bed1ecbac11d93f1889a019244a3862284d42f235fce97df618d2cebf9f969bbe5d8d1dc043abf39d441194b6171469406de44', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.7285+00', NULL, NULL, '2027-01-05 10:24:50.729271+00', '2027-01-05 10:25:50.732189+00', 259200000, 'edfb225a-1aef-41f0-b0b2-00a5a756fe46', 1, 'encrypted', 'key of without an entry', 'open', '\x840f6f54101b85a46920370e30ce75c31aec035ef3d687d01a000757e491e4b2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.748845+00', NULL, NULL, '2027-01-05 10:24:50.749741+00', '2027-01-05 10:24:50.755462+00', 259200000, '7004ff53-c0a8-43bc-be97-d9ed57de77a5', 2, 'encrypted', 'key of call never made', 'open', '\xfb733024983e7c4c1edbab153baf420d45b16c07afe0b7faa60dcc33bc083cb7', 'pay', '\xe1a47393833f6c87c314f92d176d5daf320d4236dfc12918819da9dc71e295fe73df85656ffbe078e2d10d2477bfc97cbc894f8da1f4601f9384f5c2cfd6ff6e514bb8290195e492af955059454ff23896d043c7c08b00a03b8d8484b4d62cb6412242b8ed25cc28d2e71b3e026738adb71b06827777c35376e1821a623d9d2e3a0106411cd90ea026862dad647bcfb5162cb137c96f866f00a60d3e2036ca2397', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 10:24:50.73498+00', NULL, NULL, '2027-01-05 10:24:50.736116+00', NULL, 259200000, '2146daf4-2b3a-4ee4-9702-b0ee9dc56b9c', 2, 'encrypted', 'key of parked', 'parked', '\x390c2049f5c91b618768db0cfcca94f9bd66cedd99894baee27ef3621fa43aef', 'pay', '\xe1a4739383dc9fc6eae299de57b9547417cb4c0da71fcce98233aa7af4bf0b66bf6ebd0e46b9b374f288fec05f512c1288a38e901ec78fa430c749a86f3722a361daf828ce843ce1cb022ff413e19853c75822214b8e1d6e2292487ce18215e2078d85681943e0d37a2ac8aab0110f9ec016ca528a5bc5bd60adc0a94494aeca48bf7c5e36ec70a7c34730cc9d87da7780f4d245b4044f39', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 10:24:50.758187+00', '2027-01-08 10:29:09.958187+00', '2027-01-05 10:24:53.758187+00', NULL, NULL, NULL, 'b127cd05-c41a-48bb-9154-6dbcae3b5006', 1, 'encrypted', 'key of running', 'open', '\x7ca4509f8c42de9b75e9f0a00990223b504291716f155beaf2e92b44e3782271', NULL, NULL, NULL, NULL),
	('2027-01-05 10:24:50.761002+00', NULL, '2027-01-05 10:25:20.761002+00', '2027-01-05 10:24:50.76184+00', '2027-01-05 10:25:21.788002+00', 259200000, 'befdd001-e16c-4332-b1fb-7af549537b3a', 1, 'encrypted', 'key of running a call', 'open', '\x1f72098e2a668aa89e4da843a7f5aa8fbf397668fbaf2601af5e56817b5b72d7', 'pay', '\xe1a473938380bf468371c7830df9969dc9d146909086d69941a6b0c4b7c49572c95cea58dfd1d365ca15098456dcae198788ebc9398489a186f3922ebde7aafaa687b1d39ec6e2d4ebfa07b6730754945c9fdd226bc798cd51b1a274e836bf53b7b7d15e6e7c1f2ebec0c49bf8b16e333112de5038387ddd45861788d41dd477c2feb6979f9064ccdb76197a9acd43e8b0cd46514c0254ae4c3bc1a8db0c0771', NULL, NULL);

INSERT INTO public.idempotency_migrations (version, applied_at) VALUES
	(1, '2027-01-05 10:24:50.272899+00'),
	(2, '2027-01-05 10:24:50.272899+00');

INSERT INTO public.idempotency_outbox ("position", created_at, due_at, dead_at, lease_until, id, owner, attempts, strikes, key, topic, last_error, content) OVERRIDING SYSTEM VALUE VALUES
	(2, '2027-01-05 10:24:50.604482+00', NULL, NULL, '-infinity', '76a394ea-76a8-4145-a6f2-6d1f7c8915b3', NULL, 0, 0, 'plain dead letter', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2268656c64206261636b227d7d'),
	(3, '2027-01-05 10:24:50.611925+00', NULL, '2027-01-05 10:24:50.616965+00', '-infinity', 'ca177310-5a06-4439-b8ba-42ef3725359c', NULL, 1, 1, 'encrypted dead letter', 'paid', 'Error: socket hang up', '\xe1a47393834388ecdcb068568cf301e40f59070ea7d9b5e8cfb60a3237baad9cb0397d5a26cd9231cd53f73d6a9282f8e3cbf4b5e4f9440c329d4514c10497e83261a4c393584159641c7030748b9ab2ed8fde774d5690010a49e1e45c0dedb25f5bf25cd0c836d9b7d550021bb3ac614bfd35591db2dda3c0387a1a9b14b4d737c500327a83c9d4cdf8396057baa32388c4bcbf8aab18fd77e5e34879d4b11195b14fc5391019050a69ecc43f5842be407cc8705060ea675e691b63443817ab4a42bbd40ece5adf55ebd4f31d0ba36260a29c41c41b03438e7d2af890c189cb517e596607b2031d2bf4d8f0f87d6f3ac1926f60c675ade73618a3a1e3472b84286d4610f8a6b3fc272cf25dc13035fbc832ffbe839db57723bef9a63eb13d377842ade76e87764706efc94337c3c51887961b85514e8086bc35f3946ff87f43d2253a3666c4f2c9fc6a3e2900d465ab88b0b2bbadf98a7aea9500825255143e7aa7dca14b591e480bcdc4deeba08642f3e80c02d8ec22951cc905254d7481a039db9aa2ebb6064d2033c971a5cb5080a2aa76bc'),
	(1, '2027-01-05 10:24:50.603351+00', NULL, '2027-01-05 10:24:50.609769+00', '-infinity', 'a7e32e2a-39f0-4cf1-af42-3fc8ff5e09ef', NULL, 1, 1, 'plain dead letter', 'paid', 'Error: socket hang up', '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2264656164227d7d'),
	(4, '2027-01-05 10:24:50.612784+00', NULL, NULL, '-infinity', 'a32a9e0d-f120-4a86-9b89-ac6657eb38ac', NULL, 0, 0, 'encrypted dead letter', 'paid', NULL, '\xe1a4739383f0b35b63fbc9ff2a4217967ca8ba0dc418efe16f12549a339a0004c550f4536f08cc1150e6182ce7eafa9ce6885bb8af6b48b29a38ad94725eb2c9987e2629b8df77e814917cfd8554df2b960604426f5d47ae80e7aea392cfb0e5be59f8b598b629ed3f333107c78226fbd20b2a28031f3276c1667a393441c76ebf5f71c2a2ad1c2de73177e0206f728e2ce6f64f11bad23d620d1bb73e3549d0b3f172734affcbfc33905e9059db60063863b6512991d520a4d069b9d9e45b541efad4ac52af962be3ca42206bc45ae9970f5f938fd1f1148b9ba155420f9e0369202d6e2dc29d4114e6b170a7a21fb88bc18853775b4f8e6acb0d412bf24a1d48774f5799728ef7e9c09ca747ce54565cb740b0925d77537b81d5a4949614bd964a0029e4ee892b68508591cbc8ea3945e61ac0b8a3b2599efd3bd2f117cda62b2f6422d7e37e9aac34e2fb6ba7dfeeaeaf5b3d1f7b032ac87d06410616e5c10798e04ec1ff1a8324b79dbd0c2b8d25d19a35397cd11c3bb7b3cf87d31dab81e4a2cc7d1d06cb9b1504099e65b17549f200e7f4b85e0b608c'),
	(5, '2027-01-05 10:24:50.619254+00', '2027-01-05 10:24:50.619254+00', NULL, '-infinity', '39ff472b-d7c3-4a52-8255-e5110831e4b3', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a226669727374227d7d'),
	(6, '2027-01-05 10:24:50.620409+00', '2027-01-05 10:24:50.620409+00', NULL, '-infinity', 'b8f40ec4-45e8-40b1-b469-0a58a8ed97cb', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a227365636f6e64227d7d'),
	(7, '2027-01-05 10:24:50.622236+00', '2027-01-05 10:24:50.622236+00', NULL, '-infinity', 'e05ed6d1-dc7f-4954-acb0-51bab6eb14f0', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a473938355d9e7238b7f6a8c5ee6170bcc5a2247cdc14e38b6a3f6bcfb72119761589a20b42dca9c1a2a8036d76720ad30d737cb8514c97511af2175ac8da3038569cc09f403f43cac907c45e3f6f68de97943b94eadb7203a740fdee77c2be1e6e7ca04f579f91cd1a7ccd9c4527a3057121b2a2f9c6d5bccf9866825bfee518149aff83a2c55aefb18cfb16e8aacf1f316ba3acb9b84c3ee2928ea4966970ee7cf2db158af4af6829837d65d666981f70f239e124031d52d78de3c04f84388eb3564a04f526f0dd1725d6a4701a38277136cd14018bb49a2733484f5489fbddd4d0401781913fc80d6752703cf8224b08ea704c8a271fc7aa31200db66353e218ae20fcf36f0e4dddbbf3f819391e18e36fdfcb3d2465535a559583344af1a9bda81778b4ae06318f948fbdf19cab0f4b0ca9b8baa4d48dbfe6efb883404cc0ceed72b2713a5b487c47ab36adf7c788a33ea8e6ab454d0bcec4cc33e0b65ea0e352ceb7da016fdcfa0da390bc92fff958178e8278bab1f10b1e91831aea2fb630368ed3ea878ea69129ce9f001d5bd34'),
	(8, '2027-01-05 10:24:50.62313+00', '2027-01-05 10:24:50.62313+00', NULL, '-infinity', '9c9075cd-dd76-46b1-ae0c-b4f3c6b338c6', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a473938364c3a26896bbd4d8211f4e46635277810165d6fc4e5680dedb7de9349312ea81daf6ffb21b116aecb2ac5c9ef73c118492c24efb68b2fd80891925495250f51a5fa71242dbe3ceea2a0cad2f0163f5d2130796061ef74e8095aa1fcaab70d341cd5531eaac2d1e4c119a383a8333ad5dcb1dc3395f688b4e8fd1b9708fa545fac206cb2fb2d72cf9af5d9807112ef50674051def25c7728f4a398c1ac49e64471106331d273d362065f88dff10991c8e01ee85bea1b45c856578ab9763957c71c354d62b702e3bc06dd2e939a6af54785b160cbc0b2765a212d1c3fe0083e74bd55d9acbc24b6ada6a5fe1f97a6253054e4fa5638395d3ff80969e3397054f7424c9b928a1bbc812adc03f69e35a37ac32e98fc9df124e7784a0d2bfc8d40919b6c2672c0ca97f2fa65561b2bc367b484fe7f009199656f161dfa4e285af99d5be07fa0289018abb33c27a37207816c125593ef8ad99101ae96ef0f7ee0dc2dbbf42f77f852a561146a5a2631f36ac851ee036075b3b3b75d59943a3f9daabf0384ba9c3364b894c5c4c0dbc1c2a');

INSERT INTO public.idempotency_phases (recorded_at, attempt, scope, key, name, kind, content) VALUES
	('2027-01-05 10:24:50.449439+00', 1, 'plain', 'key of completed', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.450708+00', 1, 'plain', 'key of completed', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.451768+00', 1, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:24:50.46301+00', 3, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:24:50.464878+00', 3, 'plain', 'key of completed', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.464902+00', 3, 'plain', 'key of completed', 'settled', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.472098+00', 1, 'plain', 'key of completed with a decline', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.484521+00', 3, 'plain', 'key of completed with a decline', 'reserved', 'outcome', '\x017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 10:24:50.491496+00', 1, 'plain', 'key of timed out', '', 'outcome', '\x017b2276616c7565223a7b2276616c7565223a7b2279656172223a323032367d7d7d'),
	('2027-01-05 10:24:50.55968+00', 1, 'encrypted', 'key of completed', 'created', 'transaction', '\xe1a47393836298910bb099de4f3a649c1f1c6b279d83bd8320c2b47b16f0845f548a10c1b97c9b99a5e7292ae7976f131859e510c23400627f11cd1fd94f019aacbae54801f90a3b1d6ba1454326dc3b13af8a06f4d7e271a1c0dff300915bc9d55adec1379df284f4a4780794416a9f1a8f74b172713c05288a4e4f31e48989de66524d404815fa6cfe4b3b3b2451fc32e5dcd1191a2d41b6d6779e103160585f521b33821b8ca8535fcea79d6d89f281bf4921f07bff86d820dcb87a40f5445654900d2c36f3be7524dc51b338f2c6bfc4abd59ecc5eb677e5594c1fc6d4143e217303e8e449f6987b08d20bdd6e0cbfdacce0840400aa503f03f5b3c0727340afa6c0bfd40cf64b81fc8a79cdafbb9eccdb29ca539f9273dbd8a4423c83d3f3f200037fb38afef76e628c1607c7739c558a66936221467708'),
	('2027-01-05 10:24:50.560768+00', 1, 'encrypted', 'key of completed', 'reserved', 'transaction', '\xe1a47393834fd1b4db52706bf0379bc6b9d5c083f4f96759d90f35be26b7849afea4d3dad84e5bfdbf3a8c9c8a96837c552526c60546403c1a7b66c3b52bca64e81e3bf6b2853c746802860b52c5620289f4d138c44689e24e3b3de21e5c2e200c8d2e1c4fdee1219dcda1f288c1fbac833564e3bfc232e249af0badbf6d5fde42791b44f42df7672f42071812dff8eaeb3ddbce65cc4b219ca6b99046ce953893b3036f4de20fe91959979138b42b7c3f32ce4100104bea31c9e7e6c6f3c9e877f17b26cc82ae5a4b73be8c9e08f8be115d755a03376b843d88bdad2017dd0bbf8566c4e8e437584df92745c0abebfae237ffa74bf0d7162c686f61d35a069edad6effc572f3dfc181d411c85f518fa69c671e0882ab5fc192702082db5dbda37b3ccb716733b9b6ee3e274036123989c7f6ea63719817159e8'),
	('2027-01-05 10:24:50.56165+00', 1, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a4739383de76568f129933d245d965f1ad7e286a7b0f5c7f09c88fd0a490f9bec0fc880fd5a24aa1502ad1c29899c4639ef03806e8e0011bc6e7c57d5e97ebb2d895aef887eeb401143ccf51854df568aa2d50a57a182c012212a435d93038810d'),
	('2027-01-05 10:24:50.570136+00', 3, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a4739383a2dfcf5f560c0240132a8393cfc7e4d64c658b7fd13b416f8a33067e9efd7b31c11c3861e6cc03e2f64a288fd49b1974caccdfd8f36418e6d4542ebcdf1ff79e9a1515a815553b003d35b3aaa6026bbaf43fcff8e407596a85cb25573e'),
	('2027-01-05 10:24:50.57171+00', 3, 'encrypted', 'key of completed', 'charge', 'result', '\xe1a47393831cdafa83aef8831d86acb964fb3722bcf7a68d1753cb32fadf19e807b3729058617048c373bce61257615a30bd7b61ddc94288f337ea3f33e2b49bcceda55d48360d6e2c14e89c0742ac091668767a7ef8e3398b0f88d70b0fb4e105d0bbf0bc2c144b6b37cca1844d59aa01575014cc3c674c7b11cc1d7c056dff459a52eca2d422cfa291503f07e3fccc77993bf3daf41e3daebd131ae96201d545146a21dbf0855a72d19f1a214b19607feb547fad5728800850037ceb49a7602ea08d5141ab7ae382ba97f896714cdcd9c4a69e614fc678ec5705550dfa874bf3ee70f63a5fa8eb21bb167ee184f0c2af37071d49a9dad456587101e55a3157a961c5572a6e1821a6c65bfb7f4b82a192f333c4650fd40cf5ea572895f8e6c49aba8b39e3978b735bb71574239deb1757749b6364679b83601c'),
	('2027-01-05 10:24:50.571731+00', 3, 'encrypted', 'key of completed', 'settled', 'transaction', '\xe1a4739383b4768d079e306e65991dd5121d4f355b997bdbe0aacb16afb9728ae1e559a94d802d715b18c730ac425e62baad9597044e3419d57e3cfd5844a11675218b90f26be058793e073350cd4be266ffa26b0564340c85499d2e2b4003f0efcb0397c5c5618eb8ee6818b936603b80f11f3f2ce4def0eb768e758fdffa262ef3686e186f8e1af42f4a50cc3b597fb84ac11738c8648cf22ae1cf59d5c03a63ce2d68cb5ea2590a378fbca5377a1246bb9c82295b1fa09cbb2a2ad0255e584b8b55986fcb6f7bb77760dc00693b47f2ae45dd66c6c86ada454ddee1c96a8769cb75eeda2e2dc1deeb1268c92004740355eb31b99e2750ffeba34e907815df3d816ca523bde5431497a39185aeffa212f4de857c45ff77024988a69a25596630f51c69134f78e84b7c7960baad9e2995a9651f5e14a759d948'),
	('2027-01-05 10:24:50.576375+00', 1, 'encrypted', 'key of completed with a decline', 'created', 'transaction', '\xe1a4739383d1cc2a1fed2eb283ca94132633cafd8349348282a9fc9a2f257f4fd162bd9272329984c0fe6021e1c296dc516a949b7f71c5ac7ffee16919408c8fbab649f2ee3be586e213b1a991ffef854abd2d88a97fae7288209f37e5432f7b45728223ec0da8347b020a71d979430ba467da2310e8f2946767a477e12738e81cb794984f89bd8c696e8056901444fcc553c7355003ca2e846d4d7b57525c9340c3f6f0b30f60a9ae3664f5c75a7b7565dc68cb5fd76cf7206fb0c7618cb02e9a3fd265ab866e5f4761a736c6a98141b63ee63a07fea8b510abd9c8a80fcfad56149c23e87bc99bcb9e1047b5d6a50c35ce49c9de1f0178d27eb1db0d2c4cdcbd35189b4c16c672a8aa38ed8e4c494423f4ab2a0cbbeb58ab89e37313fefb68cd8bddc05f72345a0375ac2653814c9d49ceb6e1a3c40f08941c'),
	('2027-01-05 10:24:50.585002+00', 3, 'encrypted', 'key of completed with a decline', 'reserved', 'outcome', '\xe1a47393836e60176ac3620d4f09468fc3edfaef1b049a355d46039912204f3210990821f6bba454619f756718bc63eac71e25df5963008d627c19e9f556296f861392d502e734039c7cfff42d'),
	('2027-01-05 10:24:50.589643+00', 1, 'encrypted', 'key of timed out', '', 'outcome', '\xe1a47393834d2ddd1d65663f4a5c670ba182f1ab9a26b2757fb2ff08ac9ddda2dee498265aa57724a5797e70b1820c0da6d311974c12dcf05e8664d94df8719d3df381'),
	('2027-01-05 10:24:50.632412+00', 1, 'plain', 'key of call unknown', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.633469+00', 1, 'plain', 'key of call unknown', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.634328+00', 1, 'plain', 'key of call unknown', 'charge', 'sent', '\x017b226b6579223a2233616161323034302d663831322d343836622d386137652d353930383065633631323638222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:24:50.643215+00', 1, 'plain', 'key of call recorded', 'charge', 'sent', '\x017b226b6579223a2232356264616633642d653534372d343263382d613333612d363434366137663338346237222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:24:50.64092+00', 1, 'plain', 'key of call recorded', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.642207+00', 1, 'plain', 'key of call recorded', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.651517+00', 1, 'plain', 'key of call to inquire', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.652333+00', 1, 'plain', 'key of call to inquire', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.658742+00', 1, 'plain', 'key of without an entry', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.659272+00', 1, 'plain', 'key of without an entry', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:24:50.66486+00', 1, 'plain', 'key of parked', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:24:50.66555+00', 1, 'plain', 'key of parked', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:24:50.681769+00', 1, 'plain', 'key of call never made', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 04:24:50.682464+00', 1, 'plain', 'key of call never made', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.696751+00', 1, 'plain', 'key of running a call', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.69736+00', 1, 'plain', 'key of running a call', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.645207+00', 1, 'plain', 'key of call recorded', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 10:24:50.65298+00', 1, 'plain', 'key of call to inquire', 'charge', 'sent', '\x017b226b6579223a2231313862366432362d333666322d343236392d383837632d303534616635626138316538222c2274696d656f75744d73223a36303030302c22696e717569726573223a747275657d'),
	('2027-01-05 10:24:50.659779+00', 1, 'plain', 'key of without an entry', 'charge', 'sent', '\x017b226b6579223a2233386437383035382d333334612d346439322d613664632d316634343535313930396432222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 04:24:50.66613+00', 1, 'plain', 'key of parked', 'charge', 'sent', '\x017b226b6579223a2237396438393132352d323636312d343734342d393764302d373163643433343834646266222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 04:24:50.682977+00', 1, 'plain', 'key of call never made', 'charge', 'sent', '\x017b226b6579223a2266656566353662662d323062312d346632652d623561652d346135666134393533366332222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:24:50.689079+00', 2, 'plain', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 10:24:50.698049+00', 1, 'plain', 'key of running a call', 'charge', 'sent', '\x017b226b6579223a2231323635323438632d646139332d346631612d396435322d653437623462626231336238222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 10:24:50.707609+00', 1, 'encrypted', 'key of call unknown', 'created', 'transaction', '\xe1a473938385e36ecaf0b4ee40d01a82feb08f3d2ac7c455a2965021ffc6190fe6a6a762d3468b9a651d0713661cb1379da944d69e177a58a17036c9a1339109e3495f3ff58179a19a6f86c36f65448e85d90ebbf9091bcc0a884df88ee4d06d6402396a64af993538aa7a32ba9e64b3836a94af9345826cc9b28618780c56822de5caad24bc21ccbf24d9b324f03cd06f2c0b51a693b45f8269ea3bfe62df6b3879b9b9c0b5d419fe1679c04844e9560b4945f6928baa3498f8ce06c669cd2bc3945eb0e15f4eb69163c29617144163c839c8a2e4a1dc6d1ac160b219132ca57e0d036df9d2f2a887fb110033a930fdb8b197ac21a548b01754192889715f35fb84180896281407d0a0e79aaee77207ae753faefe6a95e745ef83ae409732f1c8855ed57722aef7d78626d871aef6f62cf9e8f4bb15fcbf3c2f'),
	('2027-01-05 10:24:50.70835+00', 1, 'encrypted', 'key of call unknown', 'reserved', 'transaction', '\xe1a4739383df1b871d84e2eee6ce82ed560dcbaea614eca25a9e4a8813594df156b7a829cb3536655cae5072f99f203d7800a5a685b38bf92576532f9ae7d785f93b49dd82529c28d089354a9a6ed505454ff99e9a15280cf20006a2d99ae50e98f229966e8c17886a12fc462869f768b1d2183d66d1af512997c20eb4fb2e80702b6c2f4d412efc37af88d49148380b17b7055c8cf6c14a25652723be14a6a11641436c14212a60dcca3057c4a983885faf66ced26f49da031dcd5059f2f4165d3944ae3f2215651c02f520791459a2ae286d73d0bbd10f51304dba2a763d411692361bf0528ea418f66e9f8b7aaccad1fb102c358a4043589e4398f60101c4ebba3fddc843360ea1ff00ab67971895f198a1380e55a0d7daa88c3526980f0249f0c17c18ccaca0758fd9bba4417e4c7dcc696f6923a16c8433'),
	('2027-01-05 10:24:50.709213+00', 1, 'encrypted', 'key of call unknown', 'charge', 'sent', '\xe1a47393831ad68652ffcd79b1a2a00f012002f7a4761c18eb4a4fa44e7be82c25efac7d6ef60cf2c8ae8f5a9a84e6ffd1f4d4043e58492b0a5c57e20a652cfc1b68462cf74906721a9dead9c2df29f124bd48aaebbaa2b732d7330b8d246f3a11da'),
	('2027-01-05 10:24:50.714486+00', 1, 'encrypted', 'key of call recorded', 'created', 'transaction', '\xe1a473938352a3cc5878596d7c8ee4c5eab5ff142353a3c5531c099430498247b6a6bbab73c394345054a5c850ddba8950924966612b6186d5586f617ce7b3a5c85aaabd095a42f974c2ba5e71eafa3f763c5e45e94fe10b44afa954f68c3bad1df0accc34e4b7f1cb21a427f3100b88f1c4780d1a22dc64ec9a97d81f7117d40da9fb6cacb4c5e0221357158add39383e50274499190c6b18ee92d1742c80ddd09e4fa70d13048255da4b4f368bc0bd6099a94880422339aa8888247d396eb1ec213448364077d50825e451e48f23b3f971b4ef8e9f994982633a21bf8ee3431c3f1e2b32acf3a7be2bba430f9c1f4d899838c099cdc6eaa046d8cbb08a7c91362fbbc001ca786cc44c7c921d23eee9b03dda0760c02b1207d79aa98e616fbb81aaafe8b6689364c97bc2a503fc55b3b3777ef8da60cc84b613'),
	('2027-01-05 10:24:50.71512+00', 1, 'encrypted', 'key of call recorded', 'reserved', 'transaction', '\xe1a4739383287f242c45bbd626da2084951005574dd8257dd2b0c44e75311ff9ac1f895b41624943c4f5fa6b02ca12fbe049bacd2988ef34eebe052f481584ef6d9e50aa25c08a2925f7664203a356250fb35e59d4551cfa317a37d13739280315996e0cec93ff49d8d06005dd047983b5b3471523e2edca5d53cddeaf18abe5c5a40a1a20cd150bc6877fa528d0cbf1da3d00ffe9a34cdd401c1e4deed701d3b9c544e7ae4ba9d57681e7122aca9911d94639e1273d9716be898d81eb7e3b9efaf83befbef82d177302e76d2912c691a22139ec778679ee38373276c6d9e4e60ea825105c4fa75be0ab055d423c293d176c786534aaf89bf53e8a1c589a438438318801a76ef3bcbb0e061284f6decb59856d6b6a68a79d9f9d3c2da2f9902de1edc5a5d8db617b214297385a5385fb21f26917039c6a24b171'),
	('2027-01-05 10:24:50.715667+00', 1, 'encrypted', 'key of call recorded', 'charge', 'sent', '\xe1a473938343f16ba82ab48fe5531789ec2d0c4f4a763cd406e47050a1b2d7cf2369b0f82ff032c305df49dc919d264397853c94e4b738ab4d9622a890aba3cb1506d05c90d37797e7f8041e438fe92a62d536a10def15ff62264aa951a72ed5c06b'),
	('2027-01-05 10:24:50.717506+00', 1, 'encrypted', 'key of call recorded', 'charge', 'result', '\xe1a4739383bed463e9ab5443fa2c02fdec4dceef24a15cc4aea9b2abd8ef432148c656803bc2d85bff42d0fdafa0ef02af0d07d9d65d27236d451227ee348a9a88d8f493a805ee6252d16d56d0718533ecc15ecb2f5ed949642e390c720eb0d9953d3c2fe55eee2bf2d2c5412f071ade7a053787d51fc44ebd3ac43722db53341833dd243eab00722f74356fd69b921bbe6c5a64eb80984f99fc1ed24f23ca76ca20e15bf54df8d69144a0a82e4ddf9e0e5fc13d91c24cf962f8b393157bd0c991038a18e9706a6f8085b4501c0385a9a9dd1550fcc019d3ba8e2c607c66655842e2aef78e14b3d850524bfb33128da0d33c1eacfcbe4756faf599a915f5323599beef5228624c9b397825cdcc0f1ae2ae1f57f5f7173bbeabdacab1ed586fb5623c10c7ec741163f1ec2fe8cefc5233168c70ed19ffe79af65c'),
	('2027-01-05 10:24:50.722583+00', 1, 'encrypted', 'key of call to inquire', 'created', 'transaction', '\xe1a4739383d7c6c87f1573b83cede6742b2fd2e3492cc2b5c8f1fd7db79a3663bc2d2c70626019fcb53d40ac93b759b1ca143960d7027668a0661d4903c91fcbee02b68d978eb99fd1b89f2490e30a8a29f878684ccf04c1d62271b70439528df0f532111b8435c738556f4323e3fb67e06755eb2d721f6310c1724592969bee56503626548d5ceb485c1311f3c11926669af2338109a49a64956e4650cc5ab18bf14b211c68b7f2fc454227d9830e77845efe5f2e92a20c2dfb95a221516a2ec4e83e0b83b596e6591a4cd629a82a1a016d49f4883133612df4c682fb489f0dd12f962eafce9fe9162867292fd12daa896f5c12886d33c80b2ebbeff7e7237c2a0a07c142d20a247cbe799009d7b6911ccc998a452cd5bd101d038446245780313381bd5d3b72ddd7173f9684f95d38fe85fe8c3b8bae91910d'),
	('2027-01-05 10:24:50.723724+00', 1, 'encrypted', 'key of call to inquire', 'reserved', 'transaction', '\xe1a4739383e4b7970792c7aa668f68ef2550f68d948bd75dad6a26c2a628fc05e3da771588563cdca40bc5ab2aa8a3d5e66c960c7977977e1213735324b824c54a93c1274c4654d2ee1f1165a69115221523552a60693c81f24ca76c37c3c1cc5719c152ed9c29c71616db861efaa07fdfa6e694b2dedf21d32c0afeefc36c5263cf6e2615cd38a19cbd5c92eada94c802801ec10246dc18e6b66089fb6c9197e11922f374219580f7c89d15ee98fd3cf43866b175da4176888569326bc1ff8ed3fc5b8b5763bda48b4daaf2fe2d22eb73d82fbee1e7d1e96314a1d46d7027244293571c23264e9f4755866e353747ec4294b602065f901689d8f5e6585f640479fecbac31b7d0fcb02b3b0a398640c8512ac5bab6f899bdf158e00185da616c5f39dc2f11be8ad0a9ae47f7599f13cfe84207cc2926754d181e'),
	('2027-01-05 10:24:50.72446+00', 1, 'encrypted', 'key of call to inquire', 'charge', 'sent', '\xe1a47393836b128fd8f8660a408c340e0d4f8f92ea36f5d823acc4bf74cba002cd4fc0ac578a07b7b4b97c88b920aef3c348e731f56e4be2444df5158f5819671e75276b5074a8a986c3ca14d553d91cc3556e7ce5f49b49df274a162a7a53c9af98ab068aeef62db0e1c7e52caf76b822c2'),
	('2027-01-05 10:24:50.729808+00', 1, 'encrypted', 'key of without an entry', 'created', 'transaction', '\xe1a4739383541f8c532b57b15f745d7243bec8c4fea2a884a952c3dbaf724d71cf7f52c6c718fc28f44e47454d230ee5c130b1011ac56df1d1d36fd3252286cbe3664dfa18afdabee7999719db6ad5c38247ad6620f5b86b1ca2ce3f8a18f13d2f06ac8f22cfc7e0c91281d73dc465120e7bf513c251445838efa910a6d76ceb360802801d3a9daa77e0498536183fdebb1d7ef6489c6706c703972e6fcb1c993b0a6cc15e9ff464589c07b8133ef5f682ec86f0a4b22d02a350663c8b91d032fdaae104e4c5fdcf7b8b93aa0e44fcd8e35cd79f07530bfbed4f8357a7790a0c3e4911a7657958c0510f7c1f6ef7bcceffbacaafca8235d51671237dcb95952e9dcc7b96b8b83e8c8e58c254cb1d9b3e01c8b6519576095e14290e2b890893babe290e1dbd88b57f9f99297c5bc3bd202de15840605d0b90fb26'),
	('2027-01-05 10:24:50.730669+00', 1, 'encrypted', 'key of without an entry', 'reserved', 'transaction', '\xe1a47393836f15d155ec941de5768347a345a320ab569998e07ce95161632629af127f240bb4f0290c0c34652ef4ef50c0a2738d6f5fa794fb1e23812a0f3061000be91117fa52e9b5c2b64a149bc9f289a97f90e004e1a37f7b4dba28d57c31b23722b9e111705bc4440f5881dd932ef28a5d7f4927abc9af8972811bfb5cb32f228b1c2b39133332062d2c898596920c1b130e7897dcdda992d546e5e9e1e519f6e80cd5c7ef79e6b01cb968388fe3501d9ae4eb4e6e2a9449e18fd5ecda377b235027eb5b131e6d1dbf785c04e08e622032a050c0ac5c20ff58579c67eb252e56fb6d68727bed143f364f42fa52654915836f07917007f8d0ea16cab7bee2a05a0393d22a1afdebda26a78c05ab8cb55d0ee939084bc1d58689622846d136fd83bf16c40ae310061a983d96df59b5d020200a4c20a43d0737'),
	('2027-01-05 10:24:50.731267+00', 1, 'encrypted', 'key of without an entry', 'charge', 'sent', '\xe1a4739383910af0d684e6a6a32dcbf1bc78c20fb8f1a42db0a972dd766e0f5c1d6d13639741851bffe26a4b1db9655e710a788c94ba69a0b2a1808a292fb800f65ccb272653c81001137d73fc1ee2c5f55167ab2c93299ca67b50e4bebae998c3da'),
	('2027-01-05 04:24:50.738222+00', 1, 'encrypted', 'key of parked', 'charge', 'sent', '\xe1a4739383068882044d9d34cd644fdb94f1768fe22ade493c793d3f333a61bd20147cecdfb950e3a50b93fc54f3da08ee2fb7a90aaa6f0711ff21ec65712db42bd0fc54135b80b43898404c0f6fa357365592de71817ef08dcba433d7f60428c18e'),
	('2027-01-05 04:24:50.736782+00', 1, 'encrypted', 'key of parked', 'created', 'transaction', '\xe1a47393837af234259fc0f099851596b4afba24ed4465387557f49a26cba7b9d69465d5af301b60897a86d2bf1908110e86d1e16fb8cb47c07f169ca14cf15f78640312e1424000393af7bb635a404b5cd4e1d5d70f083dcd38ff40ebe94eb5693bb27daf1376cac1fe6ff0d97df2b49aa75eaf869d45a78981b5877d63d1092dab004c31f27436361f26b5440c567f7c1de6a7d6a57ed906be0294970a8bb33cdb3f4118964423d4687f0767c1b90baf50ac0959dac512254b764380c99fe8641d70ce440560ac93febbcf105e8cc2af39e9a9905def4fc3f104e76e9cc7c5da0959a17c218089e0ea92c24268ea2fc2e6fe0e46917745a55bba6643cccd38826b1f53578d30fe658ddc13994c87258594925ea9275d7f5ee4e79a25317f010418c9171d7a9b3276941a8f22a8cdf9a759ce8fe213edb12415'),
	('2027-01-05 04:24:50.737639+00', 1, 'encrypted', 'key of parked', 'reserved', 'transaction', '\xe1a4739383313160c59c046ad3a72620b06aa4a03d7d615be949df7ac57f10e2c606d3986c2091838375bda50bc2ef593151b02fb2408fc1060fdb02045b552d3d4e257b9de5f93768f45d095c48ec42672e5e276d5b9f599559a8a376fcb86305368da3f4483ed56ec87342b27283dbe54cd8675f855d1739569b9fc44ebcbc91bc026ab87416f748599f8e76be6b76da639634d364a829986c39d37926b8fa8f2632cc593a5776c22ac2ccf091c03d6b68b53d98be77374c78b57777eba2ab908905061c27a86b5aee4c67d4ef8ae7c4772e9f83d770f3e17df1ccb107abad2acd201547959fe8b4c9e7952584ea0defd9f5c370caa6a120ef188a70819f2429de0b1fd4623095bd4ed2a9a6f978e1f08f672c9b01c51f44756075827c616924c54eeb909a080cce140dbbe1c3b3f2bd239e2e5806c9dbbcb7'),
	('2027-01-05 04:24:50.751351+00', 1, 'encrypted', 'key of call never made', 'charge', 'sent', '\xe1a47393830cd600de331590cf41c908edb7cd193f7a6c79c81eb5ee7c23da72ba5624c96829458bf4e7c9c5daf7b238d76c3b5604b61b43e9355f78d781847e43c51cb9ac9bc245f2560ada5ab542a1310852fdbe0842b72ee5bd636c042f9ee82e'),
	('2027-01-05 04:24:50.750257+00', 1, 'encrypted', 'key of call never made', 'created', 'transaction', '\xe1a4739383b692143f006037956cac481033ca061f357aafb68c09c33ab491dbe3d565cfcb1ae187c2ab97d294d29dfb1f67c3f08389e2c7bfd0b05c1930966495054ec8a5182896cd7b388440b3827d2608ec8717822fbd815ca5ebf46f8d88b5d061c21768d6b4a162136b0dab81984a13a1ffb7e00f7efd07f86b141b44a8015bd80a0c9005eab05109fba71e195fd57cccda4ec477fcbe98d9a3d301bca0944974d836af4ed3619918ae2bdbd5d48dc99cfdb8209124641767200c7458c57d0f379727b56c10b5530fac5703c7253025153d579e829af3814069797751a48ec9d4cb3ee7b39637de871bcfe9b3b687e227f675b7d1cda10516724bb9b9241e9e9d67457fb209d24b239ac7f4f37e56f46c7813e01d01cab1eda1741971eca7b7b2a1884894fb3dc50d24f67fc71e2a72f1f6c3e77ef99456'),
	('2027-01-05 04:24:50.750868+00', 1, 'encrypted', 'key of call never made', 'reserved', 'transaction', '\xe1a47393839c96ccd22f866594438585190ff26f5093591d12d85e0cc1abb17f38e263011eff11ad840b3df8ab7ac2ad45da3add35a7b07b937f87ccb4fcac7fdafd8608f69699004e3049292d142e9da471f0739c0c0e01845aa16a46e161414865d556c8013b90c2b06e74b0024e694fb1210bfc1cdd239e96419706e70b47fd6060fd1ad850d0b3da32e70079dd3533f19dbc0472fb8ab6cf723dd6e7f7776dedc988b8b45ec087790f2694453e7571af140f0fdc6bafe6a5fe4ef32cdd34c84e4c56afa5cdb89d8de8235eaf3ff09bfee2b490eed57178d0007976ad0cb8bf49789c0d7099b9f8b9f62bb37fc7169ffb9cdecbb1dee8ac916924d449015cf585d2c65ecbc9fa5caa40c698f175be2cbcfed8a060e131a6fcee8d8896a229d694fc2793df3f341849004d6ca366c45e005055aec3eede9033'),
	('2027-01-05 10:24:50.755762+00', 2, 'encrypted', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 10:24:50.762311+00', 1, 'encrypted', 'key of running a call', 'created', 'transaction', '\xe1a47393839f6619a38dcc868fcddd5f60b9ac95acb2e6e806ee4cc36e8beb250d2c2581da10e3cf52de7356a4e04c60900e811a4dfd3275647a57e1e6f30cb66ff116e1dffc9ae6166cf32b492cf957c255987b5bf1692648a7f4bdaaf897a3b57170c81849b556b5338c32bc9bcdf78f67810a028fe1aab8efee9c300a0ea5b9eb55ed7910a9e542e0c3a301be713b905bc6bb9199f35ab4c301a233bcc9751e3834c195dc46ca5df16ff870f19f3fda7f1d1e46cb3a26893ee9f2ed8fd7e9e604879ae7fc122e5b8d7c36a37dea50c9b467ad53a240505faf6215cca6721f29b3fce0db87a35fa8a16ac75d9524d85c56534b00496ee765880a673e284e5758fe4bcc038cb2f1d2d81b31ea14a08ccae535339760aa808dd76662f6e305d7ad3685e137f48809aa192b4edc99f8264291e21519a824232918'),
	('2027-01-05 10:24:50.762895+00', 1, 'encrypted', 'key of running a call', 'reserved', 'transaction', '\xe1a47393835b2aa5086b8c789e2d779a6a8a1fc81ed8b3f4c542fe4d11cbea4a2ae793633bb91103895f86f4b5a313a40f440fcdb3412c1ded12361c9bd498618a0c4604471bd1e5fb2fc5be14ae195d8300ec229bb74d8e92edb0ec5cfc652fa7c878adebcca1acdca93554ddbfeb1b8fdfc332c4db0fce5d6649a71b0acbe4efe15655c83f5ebc13a9fc45b4692b37fb0ba42ad94980469984daf546c51446957a1fc42125a6c5ffc682d34939647caa1bce2cd3988f4196eaa831d6ded0b5ffa44767e8327032ccf037765974f3cea9a5c668a26e73d7f4bf60021fe300e21dcafaeccef3f835e380635095ea98ed4cef875bee42727cc27352be5126a7383741c496c67266545a41f8c37b31558a977fe8b7fc0194656bc41208d11be44e3dee60ff954150df1f4a413121664de75a64ad09ae9b4e5b58b8'),
	('2027-01-05 10:24:50.763371+00', 1, 'encrypted', 'key of running a call', 'charge', 'sent', '\xe1a4739383576c1da5a3461f248d722c8b8eb107137905707652d77619d2db26a7f489c8a53a0e9c07a5cc356db388654784b1defa4cdecf1e9efb52c4cf53f3e68771dfdca0ec076bc26a5d9ff2ed245c2e7dc5d93ab2bdd7c3bc651e1baac2846a');

INSERT INTO public.idempotency_renewals (owner, lease_until) VALUES
	('91ebffd0-394f-44b6-ad6f-95a695460d3c', '2027-01-05 10:24:54.692706+00');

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
