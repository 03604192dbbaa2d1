-- Written by payonce 0.1.0, with test/formats/write-fixture.ts.
BEGIN;
SET LOCAL check_function_bodies = false;

CREATE FUNCTION public.idempotency_claim(scopes text[], keys text[], fingerprints bytea[], owners uuid[], leases_ms integer[], retentions_ms bigint[], max_inline_bytes integer) RETURNS TABLE(item integer, fingerprint bytea, live boolean, expired boolean, answered boolean, answer bytea)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  known record;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    -- Reading first means that a locked row is never waited for.
    SELECT k.owner, k.fingerprint, k.lease_until, k.expires_at, k.answer INTO known
    FROM "public".idempotency_keys k WHERE scope = scopes[i] AND key = keys[i];

    IF NOT FOUND THEN
      INSERT INTO "public".idempotency_keys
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
    live := "public".idempotency_is_live(known.lease_until, known.owner);
    expired := coalesce(known.expires_at <= now(), false);
    answered := known.answer IS NOT NULL;
    answer := CASE WHEN octet_length(known.answer) <= max_inline_bytes THEN known.answer END;
    RETURN NEXT;
  END LOOP;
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
    FROM "public".idempotency_outbox m WHERE due_at BETWEEN since AND now()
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
      SET owner = claimant, due_at = now() + lease_ms * interval '1 ms'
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
  INTO advanced, advanced_keys, advanced_to FROM deleted;

  UPDATE "public".idempotency_outbox m SET
    owner = NULL,
    due_at = now() + a.delay_ms * interval '1 ms',
    dead_at = CASE WHEN a.delay_ms IS NULL THEN now() END,
    attempts = m.attempts + (a.error IS NOT NULL)::integer,
    strikes = m.strikes + a.strikes,
    last_error = coalesce(a.error, m.last_error)
  FROM unnest(keys, owners, stops, errors, new_strikes, delays_ms)
    WITH ORDINALITY AS a (key, owner, stop, error, strikes, delay_ms, n)
  WHERE a.stop IS NOT NULL AND m.key = a.key AND m.position = a.stop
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

CREATE PROCEDURE public.idempotency_record(IN scopes text[], IN keys text[], IN owners uuid[], IN entries text[], IN argument_lists bytea[], IN retentions_ms bigint[], IN delays_ms integer[], IN first_records integer[], IN names text[], IN kinds text[], IN contents bytea[], IN in_transaction boolean, INOUT problems jsonb)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  held record;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    IF in_transaction THEN
      SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE;
      IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
    ELSE
      SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED;
    END IF;
    IF NOT FOUND THEN
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce(
        (SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END FROM "public".idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]), 'lost'));
      CONTINUE;
    END IF;

    IF held.open_since IS NULL THEN
      UPDATE "public".idempotency_keys
      SET open_since = now(), expires_at = NULL, retention_ms = retentions_ms[i],
        entry = entries[i], arguments = argument_lists[i],
        resume_at = greatest(lease_until, now()) + delays_ms[i] * interval '1 ms'
      WHERE ctid = held.place;
    END IF;
    FOR r IN first_records[i] .. first_records[i + 1] - 1 LOOP
      INSERT INTO "public".idempotency_phases (scope, key, name, kind, attempt, content, recorded_at)
      VALUES (scopes[i], keys[i], names[r], kinds[r], held.attempts, contents[r], clock_timestamp())
      ON CONFLICT DO NOTHING;
    END LOOP;
  END LOOP;
END $$;

CREATE PROCEDURE public.idempotency_settle(IN scopes text[], IN keys text[], IN owners uuid[], IN endings text[], IN answers bytea[], IN retentions_ms bigint[], IN delays_ms integer[], IN errors text[], IN in_transaction boolean, INOUT problems jsonb)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  held record;
  retained_until timestamptz;
BEGIN
  FOR i IN 1 .. cardinality(owners) LOOP
    IF in_transaction THEN
      SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE;
      IF NOT FOUND THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
    ELSE
      SELECT ctid AS place, attempts, open_since INTO held FROM "public".idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]
        AND lease_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED;
    END IF;
    IF NOT FOUND THEN
      problems := coalesce(problems, '{}') || jsonb_build_object(i - 1, coalesce(
        (SELECT CASE WHEN lease_until IS NULL THEN 'ended' ELSE 'busy' END FROM "public".idempotency_keys
      WHERE scope = scopes[i] AND key = keys[i] AND owner = owners[i]), 'lost'));
      CONTINUE;
    END IF;

    retained_until := now() + retentions_ms[i] * interval '1 ms';
    IF endings[i] = 'answered' THEN
      UPDATE "public".idempotency_keys
      SET lease_until = NULL, state = 'completed', expires_at = greatest(expires_at, retained_until),
        answer = answers[i], resume_at = NULL, last_error = NULL,
        open_since = NULL, retention_ms = NULL, entry = NULL, arguments = NULL
      WHERE ctid = held.place;
      IF held.open_since IS NOT NULL THEN
        DELETE FROM "public".idempotency_phases WHERE scope = scopes[i] AND key = keys[i];
      END IF;
    ELSIF endings[i] = 'completed' THEN
      UPDATE "public".idempotency_keys
      SET lease_until = NULL, state = 'completed', expires_at = greatest(expires_at, retained_until),
        resume_at = NULL, last_error = NULL
      WHERE ctid = held.place;
    ELSIF endings[i] = 'freed' AND held.open_since IS NULL THEN
      DELETE FROM "public".idempotency_keys WHERE ctid = held.place;
    ELSE
      UPDATE "public".idempotency_keys
      SET lease_until = NULL, last_error = errors[i],
        state = CASE WHEN endings[i] = 'parked' AND state = 'open' THEN 'parked' ELSE state END,
        expires_at = CASE WHEN expires_at IS NOT NULL THEN greatest(expires_at, retained_until) END,
        resume_at = CASE WHEN endings[i] <> 'parked' AND resume_at IS NOT NULL
          THEN now() + delays_ms[i] * interval '1 ms' END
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
    id uuid NOT NULL,
    owner uuid,
    attempts integer DEFAULT 0 NOT NULL,
    strikes integer DEFAULT 0 NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    topic text NOT NULL,
    last_error text,
    content bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', vacuum_truncate='false');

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
	('2027-01-05 09:21:19.462579+00');

INSERT INTO public.idempotency_inbox (expires_at, consumer, scope, id) VALUES
	('2027-02-09 09:21:18.217552+00', 'webhooks', 'plain', 'event'),
	('2027-02-09 09:21:18.245783+00', 'webhooks', 'encrypted', 'event');

INSERT INTO public.idempotency_keys (created_at, expires_at, lease_until, open_since, resume_at, retention_ms, owner, attempts, scope, key, state, fingerprint, entry, arguments, last_error, answer) VALUES
	('2027-01-05 09:21:17.248979+00', '2027-01-08 09:25:36.448979+00', NULL, NULL, NULL, NULL, '69c08097-1ea0-46bf-94eb-ee0ef12526e3', 1, 'plain', 'key of erased', 'completed', '\x88a4f416719b697d3064b772eb3c69e7571428cb48b66ec7004d4aa6c92801c2', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:21:17.315403+00', '2027-01-08 09:25:36.515403+00', NULL, NULL, NULL, NULL, '4b8ce4e7-6700-4a4f-bd36-5dbe6d579e5a', 1, 'plain', 'key of answered', 'completed', '\x3205184c8cbe93b1cba9d1f3149e4c59d1079f72e30586a6a624e2e795507470', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 09:21:17.33543+00', '2027-01-08 09:25:36.53543+00', NULL, NULL, NULL, NULL, 'bc0a5932-f08d-420e-bf65-3409c5637df3', 1, 'plain', 'key of answered with headers', 'completed', '\x579041638cb706002619917f57e6e57d6e8ee00d7c4dcdc8387e6c64166dffe7', NULL, NULL, NULL, '\x0200c90000002e7b2265746167223a22572f5c22362d3639554879426b6c377a55614b342f367157564d4f6761666a57675c22227d5a6fc3ab3b31'),
	('2027-01-05 09:21:17.360537+00', '2027-01-08 09:25:36.560537+00', NULL, NULL, NULL, NULL, '484a8b0f-d5be-458a-b1d7-14ffef0fedbc', 1, 'plain', 'key of declined', 'completed', '\x3fcb69e9d6973babbbb62f43b1b06c7d9b150f64a13720866ce14d27a2d1f2a2', NULL, NULL, NULL, '\x0301920000002f7b2265746167223a22572f5c2231312d446264574d73773573676e6d6b57714f37615054797437373866305c22227d7b226465636c696e6564223a747275657d'),
	('2027-01-05 09:21:17.394881+00', '2027-01-08 09:25:36.594881+00', NULL, NULL, NULL, NULL, '5e48f22e-1294-4623-becd-8891c1faf65d', 1, 'plain', 'key of too large', 'completed', '\xe14317cb40d7bbeff4a38ed87899233f861e6e2a003c3ba0e460568acbcd80a8', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:21:17.43496+00', '2027-01-05 09:22:17.49496+00', NULL, NULL, NULL, NULL, '400731c7-95ca-4b3b-b30f-fa52bf894bca', 1, 'plain', 'key of expired', 'completed', '\x4ab8ec1fda9390b534e5a5bb3eab299bdcb2fbc57ec3a9e9b106f4be0a5b4619', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 09:21:17.90578+00', '2027-01-08 09:25:37.10578+00', NULL, NULL, NULL, NULL, 'a0cac923-f369-47de-a1f7-1a10d364e2ea', 1, 'encrypted', 'key of declined', 'completed', '\xaeae6becbb0de228fc2d8dd4a814f5d7b787a7ad1e8e0ce84f8198c836bc8cf3', NULL, NULL, NULL, '\xe1a4739383214c1b801c35e3e6ba77d4b9602c4d479eca34edd3f44641dd3f8a9b40e5f2eaae84c8e59f6ecdacc8c82b126df185f60b01c1f7f952f1470a9ef706669efde32e140b9e6b3566b7da38193beefe6841234e098a92af65fb4f394c584a039672cdf3de'),
	('2027-01-05 09:21:17.477096+00', '2027-01-08 09:21:17.548511+00', NULL, NULL, NULL, NULL, '14c17c62-411e-43d4-ba31-c26df5da1940', 2, 'plain', 'key of closed', 'completed', '\x28a871a72fe4b57ac5dd27aa7cf283a3c843ee66a08199e4b995b8cfc1f3d9ec', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:21:17.556536+00', '2027-01-08 09:21:17.666924+00', NULL, '2027-01-05 09:21:17.567432+00', NULL, 259200000, 'c008bff2-aa62-4f29-a66b-25f2e7604707', 3, 'plain', 'key of completed', 'completed', '\x4f076a79914c823cd8f69e295e5528e448157e1336fcfa936644c4e9bc2e576c', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c65746564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:21:17.922731+00', '2027-01-08 09:25:37.122731+00', NULL, NULL, NULL, NULL, 'ad66447e-5a55-4eab-8ef7-e413fd8674cd', 1, 'encrypted', 'key of too large', 'completed', '\xdaf1edc556a8a6fde53dfdb138ba02e1f116af2c3842c202523a2d584facfe01', NULL, NULL, NULL, '\xe1a47393836d36369e956593ba08fc9230a5d5609290e547456e4267fa2fbd308749'),
	('2027-01-05 09:21:17.68958+00', '2027-01-08 09:21:17.753906+00', NULL, '2027-01-05 09:21:17.696386+00', NULL, 259200000, '7971951a-bc32-4530-8335-98634897e550', 3, 'plain', 'key of completed with a decline', 'completed', '\xd85556cce2cfba198d21b2f39d8e2f1fb907d32638e0997207cf02feca73cac6', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c6574656420776974682061206465636c696e65227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:21:17.774094+00', '2027-01-08 09:21:17.785993+00', NULL, '2027-01-05 09:21:17.782423+00', NULL, 259200000, 'ab2724d2-829f-4b8c-8707-e549dad6d9f0', 1, 'plain', 'key of timed out', 'completed', '\x1dc073de8ee1045d7506aec50a0193304a63a767c173bb12d43f3a729af3b485', NULL, NULL, NULL, NULL),
	('2027-01-05 09:21:17.800025+00', '2027-01-08 09:25:37.000025+00', NULL, NULL, NULL, NULL, 'c461fbb4-1516-4369-bdaf-883394c9c8fc', 1, 'plain', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b2276616c7565223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d'),
	('2027-01-05 09:21:17.818849+00', '2027-01-08 09:25:37.018849+00', NULL, NULL, NULL, NULL, '64230b3e-fcf5-4b5e-9dca-9465e68dcef4', 1, 'plain', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 09:21:17.835064+00', '2027-01-08 09:25:37.035064+00', NULL, NULL, NULL, NULL, 'a930fff8-773e-4538-af01-c67d6cb646dc', 1, 'encrypted', 'key of erased', 'completed', '\x18440bb232517afc69b8711a1e17cd57f9b14dea049c740e459ca3bb09c0496a', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:21:17.872237+00', '2027-01-08 09:25:37.072237+00', NULL, NULL, NULL, NULL, '733f8abc-e8dc-4972-bc46-16d2246c28c4', 1, 'encrypted', 'key of answered', 'completed', '\xcd587e20574f35849ed9b8ac98988609ca3a8b2a0cce966263dfb079934bbb62', NULL, NULL, NULL, '\xe1a4739383dee25a6fae344382e03598145149818fad4151529f7f51f32d0c0e0a413baa381eb4c0e0f33b1bf1bed80e5cc6b8c5adafe0a302df88e2c8378eb04b8223ce8821ba18e006fee6dc84d287b0e94fb8e48595f9d649ad87c5928859ef4382'),
	('2027-01-05 09:21:17.891585+00', '2027-01-08 09:25:37.091585+00', NULL, NULL, NULL, NULL, '0ddc6b16-9cbd-4bfc-9f71-ed109577f661', 1, 'encrypted', 'key of answered with headers', 'completed', '\x12c1861c77bc96f73e2d85ef870a4e99f06b5a83b6a1fc83b602180fb9958f42', NULL, NULL, NULL, '\xe1a4739383c3dee8b245fba55d5062cc212c93d585b6503cd378b085c66868c745bcf5254c4042496300aa38d294c08705c18e28605e8c4e8c313bbeef226640a72473391bf9b1d2cc98b1b9a7b5f4e58663db5e1d5497ffa4963994'),
	('2027-01-05 09:21:17.933914+00', '2027-01-05 09:22:17.993914+00', NULL, NULL, NULL, NULL, '9cc4149f-01ff-4753-863e-5191b6d36352', 1, 'encrypted', 'key of expired', 'completed', '\x6094f6c7b00946e38ce6f918e62da5d0ec03462e01934a23f4d6005c84d1262c', NULL, NULL, NULL, '\xe1a4739383fc03f1d9f7306360b3d0c4821bcb40f2d56455ecf23e70dbf2473103bebbaef89bec0e17f3b07520aa7991aae9a2f60e836b0d623926b99acf0b16e9f8e980bc6cd1fccac35032130458d40035efe1898eea139ecbc499eb97474ce60eba'),
	('2027-01-05 09:21:17.943819+00', '2027-01-08 09:21:17.983721+00', NULL, NULL, NULL, NULL, 'ccb72b43-be02-4689-9e79-38f8c629c25d', 2, 'encrypted', 'key of closed', 'completed', '\x2ccef250c079475b01407041ee0d70ff70f74376b1c212bb731e7c35424fd98d', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:21:18.047003+00', '2027-01-08 09:21:18.084725+00', NULL, '2027-01-05 09:21:18.053696+00', NULL, 259200000, '0e517720-ca81-44c5-9997-8b846d9beb4a', 3, 'encrypted', 'key of completed with a decline', 'completed', '\x19c3418992d458b1efe3600354addd8d64dd9375bdbf0816798556e4431e9026', 'pay', '\xe1a473938304b6e254c3a1ae4167f3525a92ba73e27f72399544b07ed8b942ee1f7b7f9a7a7b276d111abc11361a0f56f3ac156d5c442fef12d26cecaecf82ea8ec6e0a15e498fe788aa83a6daf34b32e2961d7f389f34efa4c62c7eb18d3e44d577f6d5ec18af36470387ace42641a1815b42dd696dfe00a84109e907427c5f95474905aa2862ff2716aaaae9bfc1887645ab259cbdf183d73e1668c52c91c052ccd0c2c1f78838b600', NULL, NULL),
	('2027-01-05 09:21:17.988609+00', '2027-01-08 09:21:18.042308+00', NULL, '2027-01-05 09:21:17.997656+00', NULL, 259200000, '655d8440-e3ac-43e5-b20f-9831f41b489f', 3, 'encrypted', 'key of completed', 'completed', '\x98feba4f8bb5df260872e23933dda3b22c79631e9441c325c7767459dcd48657', 'pay', '\xe1a47393830827dc3fed8101d94134fc8a867dcfaf315695df02a6000b6ae1d72f265baf033ef79304d01d0c3e4dc768c3d87c6df14e7c820092a6b749f575cfd97563633566f49fa93bf4d0985d5719dd16f93d20fe3087f1217e672d7f84c3d12d63578f56c62c6a41031ad7a18c46d6bc3910dacfede3336bb5e9189e289f17dbe690911531e26e832eb00468b0b300946054f7a72a2cf6d838', NULL, NULL),
	('2027-01-05 09:21:18.09019+00', '2027-01-08 09:21:18.100212+00', NULL, '2027-01-05 09:21:18.095773+00', NULL, 259200000, 'ad619168-4ed6-4130-b7f4-30ca62152650', 1, 'encrypted', 'key of timed out', 'completed', '\x521e9bce36dd141dba94374f7d65d58d5f8e899eb5c00f6490f863c712f921db', NULL, NULL, NULL, NULL),
	('2027-01-05 09:21:18.111114+00', '2027-01-08 09:25:37.311114+00', NULL, NULL, NULL, NULL, '7583830b-c62a-4a76-808b-73247ac9f330', 1, 'encrypted', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a473938360231b303df2330b0224f1eb8081e43b9404ba506386fdaacc7d58a9a1235528f16c89511538c30de75bc8b30d06692700ed8d235a270d3b4cdba0bf6c97b450faea3195ecd7fec73a5e5bc5d32972c1cacd5d48e497c63ab72a55769cfa2d85c6afd0cd963d2b202df14663a507c406dbb9df7250f797a80ff50a21e66312d4ed24bb5ba49ff4c2f6ab6558693de6fe3f97d9cceb3581dd51c5a1c3836ad7165558e990f4dc99582d4b64cbba0a1eda6813e9040ce817158ed69840f88c1ea8ee855a720fbbc203638defc4ffa10c3b2efc8ba6745560802a28151fcc17c1222d8fd5847fb3e193df9342aad3ca63bbb5783804b4c9d977f67e347db5556906f625d7b0ea5921c128ab0f4affe3b93eb2e5d2c5ed2e32cf9c01be33997af1c0c28e1ec9de37b9b4cd0c9fe43f657237f43b56a647306fdddfc92bd77fd6306d'),
	('2027-01-05 09:21:18.127325+00', '2027-01-08 09:25:37.327325+00', NULL, NULL, NULL, NULL, '3f150146-7825-4c9d-9ec0-cdea5415362a', 1, 'encrypted', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a47393837ad2adae98092ad9523b40cd7a888a59c1ad517dfd8807aecb2a475c5353d1eb6602ca08c98dfa1665e12df490dc7bdd00e1c2fd5cafef3010f3c6bb36fbbbf7ef30ff50c4a783be60'),
	('2027-01-05 09:21:18.265173+00', '2027-01-08 09:25:37.465173+00', NULL, NULL, NULL, NULL, '04e1ed4d-9875-4408-92b5-d0f2e9ccc940', 1, 'plain', 'key of released', 'open', '\xd908a921e41858a40c421e5f2d71a80312de9e37d84839eb27296105d7211e07', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 09:21:18.274481+00', NULL, NULL, '2027-01-05 09:21:18.277593+00', '2027-01-05 09:21:19.545071+00', 259200000, 'cac632aa-3a67-4716-b58a-52e9edfd4ea6', 1, 'plain', 'key of call unknown', 'open', '\x0e4f3735314b1e0f749ba2ac0d9ec24ae44fd2493c55db5b3d997c0ef8191d5d', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20756e6b6e6f776e227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.289851+00', NULL, NULL, '2027-01-05 09:21:18.297733+00', '2027-01-05 09:21:19.351208+00', 259200000, '69342c76-7777-4ec6-92e7-e3f84080747a', 1, 'plain', 'key of call recorded', 'open', '\xc0be68f59ae4e4f08328047e94906b6f765b0c619dcac76746bd5746f9942d8a', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c207265636f72646564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: socket hang up', NULL),
	('2027-01-05 09:21:18.336828+00', NULL, NULL, '2027-01-05 09:21:18.338186+00', '2027-01-05 09:21:19.444217+00', 259200000, 'b9c8b3f4-e36a-4679-805f-8226bc8eb611', 1, 'plain', 'key of call to inquire', 'open', '\x8e2ff2dd1713546277adbf8b3055abeebb48689e92aae5984e3dc1d85772b798', 'pay', '\x017b2276616c756573223a5b7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20746f20696e7175697265227d2c747275655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.354698+00', NULL, NULL, '2027-01-05 09:21:18.356049+00', '2027-01-05 09:22:18.361949+00', 259200000, '66ec45db-2707-40c8-a603-1d043f700e8e', 1, 'plain', 'key of without an entry', 'open', '\xb58febd4e4ed695b0d19ae014c2b2fc4ceb4594cbcb9c32b66b1418dc3019be2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.365634+00', NULL, NULL, '2027-01-05 09:21:18.366875+00', NULL, 259200000, 'f0cf6ded-0eee-4c91-856b-772491670fb9', 2, 'plain', 'key of parked', 'parked', '\x69f2d62991f92770c93ea394a4dc1854759939ce49faeb325b84ddb2e1b22ce7', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a227061726b6564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 09:21:18.396443+00', NULL, NULL, '2027-01-05 09:21:18.398129+00', '2027-01-05 09:21:18.412537+00', 259200000, '0106c35a-00b0-4d5b-8754-c2e675229134', 2, 'plain', 'key of call never made', 'open', '\x60f2f4424b34c2c429bd84db9aaa6a17aded4e665538eaa322cc6767ffeb8ea0', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c206e65766572206d616465227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.417901+00', '2027-01-08 09:25:37.617901+00', '2027-01-05 09:21:21.417901+00', NULL, NULL, NULL, '8d278e22-0833-4cbd-a978-2730a31cda8e', 1, 'plain', 'key of running', 'open', '\x4875f758cbbd37c51a064a3835ed2caf78c4d5a7502d673d2188eb67a303a475', NULL, NULL, NULL, NULL),
	('2027-01-05 09:21:18.427589+00', NULL, '2027-01-05 09:21:48.427589+00', '2027-01-05 09:21:18.429198+00', '2027-01-05 09:21:49.874589+00', 259200000, '3a9b32ce-a389-4a9e-8fc1-a4c44060ed25', 1, 'plain', 'key of running a call', 'open', '\xc3b30345ba857a0da31a0bedf1e9d0dd3950dce832ce69f1e67f0cc78053fd51', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2272756e6e696e6720612063616c6c227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:21:18.438462+00', '2027-01-08 09:25:37.638462+00', NULL, NULL, NULL, NULL, '0ed62aa2-b5b2-4276-8674-6dbd153838ab', 1, 'encrypted', 'key of released', 'open', '\x4bb9e7c6c4d6123784cc8f8d1f438dbb5daeba92631e9754547a95c59e4088d2', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 09:21:18.451415+00', NULL, NULL, '2027-01-05 09:21:18.454881+00', '2027-01-05 09:21:19.928339+00', 259200000, '2e204e87-603d-43f0-8d91-298908a6d48a', 1, 'encrypted', 'key of call unknown', 'open', '\x9ed29f7a5e1c11c8719e58326ac08a12162ccdf698fa0a7b0ecc92b12161dbab', 'pay', '\xe1a47393837310a42ba7bd613a001c0229afc0b5b545c7d775fc94664d4bb695f6fbd40554309cac87bb1fc04b60731d7bacc9885dba2142a117df3861ad5a84cf8ee559dcebf346f54547bf7664b5aa37f642d3871ced307aed2632e667cd5b9ead5ee907a6788c6de5c1ea0311a7a9971ed51ad8700977215fea50e6df45f7433b22d86cc3b398a1f224e8eb8b1a403ba850767252069033a49445c704', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.486553+00', NULL, NULL, '2027-01-05 09:21:18.49085+00', '2027-01-05 09:21:19.763745+00', 259200000, '1e151f72-e5f5-4fe6-bf68-91b40bce94a2', 1, 'encrypted', 'key of call recorded', 'open', '\xcb64d13ee81f8e00d2d3aeca5f50fb33e70aab133763aab07e70e645aeccf6ba', 'pay', '\xe1a4739383aaa1dcad7304daea6a70aae6eb0ec9a3b31bb8ce56b215f210d9acf10a07526cfec3cbf85d9b3ebf3b50f39601d100d30c4f7dae1b9dc289b01a35d8183a32148743a09241035534c81ae282e79fc95e514894d92a1ca43bf1bea2d591c14e297588387545180060d33b0f4549dd42bf25f084f6975ab125da26dcba1d1322842775154b7bee0a96a84548b382a475ace08bd947b3f8db8fb237', 'Error: socket hang up', NULL),
	('2027-01-05 09:21:18.517878+00', NULL, NULL, '2027-01-05 09:21:18.521798+00', '2027-01-05 09:21:19.585053+00', 259200000, 'b73354fc-8ddd-49a5-9831-2b6053acb17f', 1, 'encrypted', 'key of call to inquire', 'open', '\xbbb0f140cd438674221b539e7e76d37df10f3976681479e5e185898136ce92cd', 'pay', '\xe1a4739383a594c10fa6f31a3d152fb128fd0605fa8654d168509d6d0d40fb4e935aab231ea46360a424b80dae4d7d44597872c351e9330115c8722cf3d40ac8a720bff0a2207ea0951c94155bdbfea8211a2177c50b71d6cad52eccc8bec8f5a1ef778cb8f7c41354631f35d7bbb962a81fc6bb978072a4164a70331b40ae', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.552607+00', NULL, NULL, '2027-01-05 09:21:18.554628+00', '2027-01-05 09:22:18.565495+00', 259200000, '1f21c3c1-bc07-4913-b5bc-fc20f64121f9', 1, 'encrypted', 'key of without an entry', 'open', '\x840f6f54101b85a46920370e30ce75c31aec035ef3d687d01a000757e491e4b2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.608247+00', NULL, NULL, '2027-01-05 09:21:18.612367+00', '2027-01-05 09:21:18.639469+00', 259200000, 'c1cd8baa-1938-49b7-bcd0-98c9340137b6', 2, 'encrypted', 'key of call never made', 'open', '\xfb733024983e7c4c1edbab153baf420d45b16c07afe0b7faa60dcc33bc083cb7', 'pay', '\xe1a47393830066cf384cb85fc62905d4d6c02f3ae6c1708289ebe5bd8e8c86e9d503d55de3a4a6e19927cb5dcdc96e06579d911b43c39b2de19939761ad2fc76d846562d6fdbcb8a1f9d6d0a17e978dbefdd478eff546a4929b4980fb01c355ca321744093c53f382fa9af620f6ce664afbb21158bc3fdbe01ba99ee4d1c72697b77743c024957bc42042c1fdf8eecb8cf2574bfc37b3eda7efd0f516ea0daed51', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:21:18.570945+00', NULL, NULL, '2027-01-05 09:21:18.573001+00', NULL, 259200000, '4010e827-34ed-4752-b34b-969f525396d1', 2, 'encrypted', 'key of parked', 'parked', '\x390c2049f5c91b618768db0cfcca94f9bd66cedd99894baee27ef3621fa43aef', 'pay', '\xe1a473938358a900c31ec7d08c17727df40018a74626132705bf1a0c2c0f3999f71722751c0cbed4cffc662141a5855aeb94cce84bc6090d1c814af409e2ffd95bcd16f56acaa5941a58b961e1ab5583a38847172349932313642cb06c8beff717d91d8760b11e22c3e4137932bdcf39ebeeb37eae842ead64b017a569caca5e9a4d322117b70772865908865613a747175cc1a1e81e4e2f', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 09:21:18.645521+00', '2027-01-08 09:25:37.845521+00', '2027-01-05 09:21:21.645521+00', NULL, NULL, NULL, '7f943081-dd0d-4cf1-9898-8b9034dfaa3c', 1, 'encrypted', 'key of running', 'open', '\x7ca4509f8c42de9b75e9f0a00990223b504291716f155beaf2e92b44e3782271', NULL, NULL, NULL, NULL),
	('2027-01-05 09:21:18.652739+00', NULL, '2027-01-05 09:21:48.652739+00', '2027-01-05 09:21:18.655646+00', '2027-01-05 09:21:49.924739+00', 259200000, 'f64ae1bb-1d0f-4331-8352-005eb70acf29', 1, 'encrypted', 'key of running a call', 'open', '\x1f72098e2a668aa89e4da843a7f5aa8fbf397668fbaf2601af5e56817b5b72d7', 'pay', '\xe1a4739383e875d892262d0b08f0c88ab207193d39c7524016992b9f499496479b6ad96ffaf34eeecbff4ccb6a5002b764b329b1e1a0bb11913a4ef5c623cf4c1a69747216a98cc1874ab34f4cdc747f37591e8cc8a4bc3849eab9b806a9910cab3947fa6fb053b71d1b8b413d2a6ef1cbfb8f740bbaf3c7904bb34c3210b3cc68d7d5939fe231fd80fc20f82344021bbc1b7ae61ad28bb9b6b594c64b603fd4', NULL, NULL);

INSERT INTO public.idempotency_migrations (version, applied_at) VALUES
	(1, '2027-01-05 09:21:17.004616+00'),
	(2, '2027-01-05 09:21:17.004616+00');

INSERT INTO public.idempotency_outbox ("position", created_at, due_at, dead_at, id, owner, attempts, strikes, key, topic, last_error, content) OVERRIDING SYSTEM VALUE VALUES
	(2, '2027-01-05 09:21:18.153586+00', NULL, NULL, 'd9737165-c6fa-44a0-8c91-2e92edbbb528', NULL, 0, 0, 'plain dead letter', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2268656c64206261636b227d7d'),
	(1, '2027-01-05 09:21:18.142328+00', NULL, '2027-01-05 09:21:18.171225+00', '21252ec4-97dd-4ccd-9ddd-92f0dd28e593', NULL, 1, 1, 'plain dead letter', 'paid', 'Error: socket hang up', '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2264656164227d7d'),
	(4, '2027-01-05 09:21:18.18838+00', NULL, NULL, '66eea332-a5d0-45b9-bd50-09d1a62126e2', NULL, 0, 0, 'encrypted dead letter', 'paid', NULL, '\xe1a47393836309071f59041b02aee0a2e6a4e744a9604551e50836982ff7f1c76601a42533b2421748e9972b64623bdd3c4eb4a84c60b8d309c7e2d2bff494fbd23e5a41eebcb1a234fc81ea99e9b4e4ab80731a47f372115096cf9a50419059ed000f37100d6f21d2b443c9c217ab12fa806cf622d55eb47ac5e14a725164168530dc2f20a9677435507c69c1b07fa78c92dc5fc5e41246f3d8d638a745376fdc7207df512edefa0689d3f8f84c815bf816d91fb880ad329250b0ab146def7c39036b74fad82ccd5c8137492a5ab8fc289f199ed3aa68f0b26e1af54cfea57bea9b463d5b52901c860230fd4cdb269bb17d10a1fc8733b93a510de459bddb91a122d8e4e537e79de8c6bbc392db8230f4167697750eddc9769e66a1887cad481d673b0d0ff235cdb0bd34c487e1c579d67a6ca7372810fdde6a1ceb9edb546d3ca692f0220f2de84e66299acd59f59df093f4b63d3407b9d2ef96ee20a901d6f9581426dc2ca5d1941f75b78dc22759fd39fdd1e7f86d3e040449b634bf488962347321f8fb71d708335b9da17aaed1d1a44d015d5cd28acc'),
	(3, '2027-01-05 09:21:18.179092+00', NULL, '2027-01-05 09:21:18.210394+00', '6aa61336-7b8c-49a0-aa62-9b7f42338a42', NULL, 1, 1, 'encrypted dead letter', 'paid', 'Error: socket hang up', '\xe1a47393833dabe7685a27b294ce40be946e6b81d86360d680c42a4a24fcd3b62fb8df9563a0e1091874573c6fcc2a82ec8b115dc3eb90df2b862dba6e0116edf6429ee6cebc89445a567ab876ee42655b0e7ee6d7c502066b57fd8bc0e2c959f87e2a9d251310b64c181e0f8d32e3c40febe81dcf1529745dd991b1af4dc044507dd82276851022daae54539994361417eee774662903b468d169f3af8c537617bf88d035eb74fff6239c7bd0e94685f8db0899ea7bea2078c0617f9b250007694bb177469a448801d92d6972e84a0082634a62066bb2ccaab22c9c02e8a5bfde6a5e3661e6717dff1b09cff20ea912c908141383b8f79af3440c42d30687d7193cda33f933293869aea3846c45ab92729716616c53b685b62e8ad760d163d12d949b76e7fac32a8c2f3519cf4063bde51ce987e2126dbaf6f4fd03f7350ab46e542047f55d2e4c23165cfe5c48c1300b07a40eb24225f0f3b44c125dcc48ae453f471fc40d0f068f0c80bcb4eb41ef88a19be27a2931f8c988b868f21cd8f17ce7ba5f13603a6e86f7fcfc72215fc36e578b18'),
	(5, '2027-01-05 09:21:18.237544+00', '2027-01-05 09:21:18.237544+00', NULL, '4788b7cd-91bf-41ee-a7d7-4c99110f569c', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a226669727374227d7d'),
	(6, '2027-01-05 09:21:18.241849+00', '2027-01-05 09:21:18.241849+00', NULL, '05df3d37-08c1-4f5c-8401-63bb67174678', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a227365636f6e64227d7d'),
	(7, '2027-01-05 09:21:18.254279+00', '2027-01-05 09:21:18.254279+00', NULL, '2f115f5b-4340-43b1-acd8-91e0f774d84b', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a47393838c877052b39158e8135af0ad0a4f938a0541fa68c824f20945c46b03be3968c95b978c3dbadb894975815ba1adc22341082ac13b9b437a76ae0fbfd7ae13f06c824d6b20abd09f1d5f3070ec1b2e3d393dd9aa04352458bc4a2219a61a141fd0e16ab19183d059f1071623cb70bc46e6a9823ceebbfc0e7b8f3b184e2e0b922650f3634271b5d4acf5d992e2535cf8ff8ee66f8fd3129ce1cd4a4cda382d6d123ac5d9c922bdcc98edfc35acba5b217a38e6c7704e28706a6f2d8a6109d88befb0351bb8e9583c09052d163643ef6df083e1e0b9dbcd53ca4a0652ca5f43860b5595e1a9f703641c4ce91b51fa27b7ae5d5cd891b6e324f8fd49b2db9e46e8d349261c98f755ab818a1c911ae615a48e671f61c35b72e69fc074704f94b9a87fc033611083ab1ae0af26d43aa2f7ea0c01570272521380fb02a5e709b447a0dbc71ed734f553596707533d10633bdf1b9b67bb7801b4bf94060817b45ba275e4ce86689a6d6bef493821aa0b90bd293a8e83ba55dd3cadee166c570135e0d14f8531c7d93195d838905217b8c0'),
	(8, '2027-01-05 09:21:18.259751+00', '2027-01-05 09:21:18.259751+00', NULL, 'bc38aed5-7c4d-4801-8c90-ca2b73465660', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a4739383d7d979dacf59019e9ca05684c2328e7eeaf24bc50a6b65e062114292456cc793e81243f4fc310ef318c58d05479ae0a92ab7aaeda601876bbee48d7b09bd05a26980838ee83ca1b64b7df883466c0e531cca85e478bf95c310ffe8683b59158922b1f502ea956d2a200da1bf4c0e2aabacf6a8c23e20eccf25e193a92318573451037a1d01a8465a3c1640608dec5b86f59b9d1f2b03d4a9e3cbbdca9cbb1236b965565d668e067d0247a7de01972b53cc8795a19d0e04a1fc589c0c3b342dbea3b3891205689418f0186d272ffc8c7285e3d0c09441cf4224f13341cef46de0ad37332a971dd4eb395e687b56ead7d8f8e259aade1cb62cded51bc987bd7023cee8dd15df9ab802d08aa0a1de64e0cd1936fdbc2c6b5170df7bc4a0ce8b6e0908cff068e63df1584af0dde80dcdf58f7ba19a673d7ff76885c809d9564254731b9537d672b8b3cb5d2ccd5722f303252146f07aa754aa32cce9fcaa3ef22139456dc8c33bf744e4ae9dcdc188c44d38ce9881da7541c18982f37006ae94b6d52b3091b207faab2d85b5ecf71a3c');

INSERT INTO public.idempotency_phases (recorded_at, attempt, scope, key, name, kind, content) VALUES
	('2027-01-05 09:21:17.56919+00', 1, 'plain', 'key of completed', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:17.580544+00', 1, 'plain', 'key of completed', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:17.587055+00', 1, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:21:17.638403+00', 3, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:21:17.662368+00', 3, 'plain', 'key of completed', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:17.662405+00', 3, 'plain', 'key of completed', 'settled', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:17.700448+00', 1, 'plain', 'key of completed with a decline', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:17.750503+00', 3, 'plain', 'key of completed with a decline', 'reserved', 'outcome', '\x017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 09:21:17.782856+00', 1, 'plain', 'key of timed out', '', 'outcome', '\x017b2276616c7565223a7b2276616c7565223a7b2279656172223a323032367d7d7d'),
	('2027-01-05 09:21:18.002184+00', 1, 'encrypted', 'key of completed', 'created', 'transaction', '\xe1a473938370a90272f6bf3d8c114c1d50a9afdb0f5520edafae2d459c44438a2744ce52e56b57f5b5a375c212e59279669edc75daa6d7ffd718e6ddb73f838b81ca6eba49a79ccdd55292889fcefb77a83f02cb416fb7fc10b78fa0fe4ee472c9c227c86c4e5ab59989a288df6ff60ce4f5293a33f06dd297fd693f5cfa8fb41219cb833ea16273e166f7598f467d1aead30774d7485b03d4081509fb867b077d424a8b07aae9ed691226ba3ea6096a8b4596bedb8183984cf7ad800b6ea2cd9fb3c1f64f1a7e47ee60c9ca0894621fda5bfecc00626e82776c34c02b4bd541a3aee158dcedb171e56c7ba5f06b09fde9700f871e9502bfaa0380288c750caa76f961c9440ff96bfa0e50d8096cd36d9dde7693ecf05b5548678783152783191be03f84ac339e28aa697f4fc6feeac304a4a1d4f45579a84702'),
	('2027-01-05 09:21:18.010415+00', 1, 'encrypted', 'key of completed', 'reserved', 'transaction', '\xe1a47393831a43bec796ebac24c8bf09ddd5f21dc1b3455b4a17d05d58341ecdfbf5a8d738f608af7f13e263778fcaec03b88310ff517f4c95574f70d5650cd26fd41575e9b18c69572dd6c6e87162f7b437fe7ace4099af139fb03d86de6dfaf3edef1cae9c1661b75778e773c8d96990f7009f2d058beb3a41f58a2c825e6f278fdea0185b5afdf370b47361a19c767dde1a76621d156ad8324606c271c4c7b9a42d43bba0b9b8c3c9f1a916379f18f5d936c42c2e9469b091b27cbdb269d8dee5beefc0e7aea58130ecef8290f463c61cd10c233f6a748c154f9039ba410447598689904123ff3ac03834009ecbc8c2a616979a6b19fabd2cf7a93a0b2c923cd5284b8e97b00ddb38dbefc917c44d0f4f2450a97089da7e865c07f60b44676782d883ca43984ddb7ee35ff8a020497e523fe742edc3193d8f'),
	('2027-01-05 09:21:18.012633+00', 1, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a47393833b82888dff09084309524bbdee76c6b8cf20f32f2f6710ad57682b71b31c7bbe6d8ebaf874a743eb592c8cb82a768f7fad322751fc89cc035a8a7aa7364b9bc37454424bb810866785bc93937354cacf6b8c9f5892afa7e4d15dcc17e5'),
	('2027-01-05 09:21:18.035363+00', 3, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a4739383fde6cabc0ac43aa2351f9ad298bec1a88dec5441f77a33cbdcc0a707939b5e906441c5195005c3e6483da6a9ff2acf4b2738772bc268b4e67d3a714df6bf37ad9238e09dd7a6c134ce38c9dd54e7b85f52102700ef5be848a832309c0b'),
	('2027-01-05 09:21:18.040981+00', 3, 'encrypted', 'key of completed', 'charge', 'result', '\xe1a4739383afb3c22a6e808ad50a027831367d1b3031bfdad95e403dd4bc2c87eb3b2c91c2c7c0e87d7349c054dc2f3b130d4ac91ce2a454261db98888a0ddd70b1637b7c8d7018fb95af85921565966822dba2240b62c7198a9ea64ad071bf52a38d4fd2464e67e3c2204a7647d416e284c525b06a1adba3d1d5503ee38949d7aa487eb73c7229fb8c65bf53710f511698b04332c982f2e7a8918a37921ae7cd932f7f2ae671168c85e799806630d4fb63f3781bae41835acdfa63792262843349526943b5605fbe53c031cbe2a77edfd5cec06b8921a0c170493fa07d71afd3e6a6e814ec3911d28a6c5db6d4e49ce8fafd6a0dd38ac103694680b0b6936cebb9d96f9db933de1a0dd0827ada968fcb38896818daab98f800fe4834cd52c6ac291829f0adc04df4db9b0e2fef1fd0b229602fa88c684352042'),
	('2027-01-05 09:21:18.041014+00', 3, 'encrypted', 'key of completed', 'settled', 'transaction', '\xe1a47393833790b122878f05057cf9a1e4bd2b526c990388cbc779d4ef76be9a71836476315a651924b2bce9c9b408a251efc4d0cfb68a1c38629daf6c6bc23dc661d8bc8e2dd978b2d0b3f70e0956f6ee80c02a7d6760a2dbea3d05244e1800756507021b511fa37a2ebd9cf5f5de5b9eccefc88252c05636d5901b1282c54f9b89e17a7f18ed86295dd544cfde8abff0ab89d4a295acd7340a5873cbdb5abf93e8188b64b11a00e471c8f4e9f9285b61e402dfc2860b512aca58ca1d8e3ea2b67f6fb287eab6dec0a54bb41ed5d72a298351a6b295a2265230393720d1372e2e8b720e066c8f7d9348c1ff442634fb9b0cdaba6933e0004a8dd0d16e87a6520b3687614d7e8838a759f7edd73b0f27f10c83897c69a04eb25d6209fe3f598d4ac935c46dbf569b2069b5d54be5354d5525e62312f162cf0bd9'),
	('2027-01-05 09:21:18.057054+00', 1, 'encrypted', 'key of completed with a decline', 'created', 'transaction', '\xe1a47393834d2270edec9ba4db7a06f203a948eb10516bb3a3f0b9f2cd6273e18b272b10ef0866065707368865ddfb7c50dd02d4d554b8a16aae0f430dcc115388327fb94602fc12316f4e05dd895972677872aeb2d2a3dd4293fae10047db21f72fe43bc5659df7071efb003f9c62a50cf25f1ed6a7a1ffb8db85292313899dc7e22d7de32b7380121b155262c5ba7572a4cbc0699c19aee206da5e71cbe592d47d0ab946620fdc7d7f8cf182f29f4fdc1fd006f17bd31e08021bf1db9c0afa5f8066766d1e57fa53479647a694d97de8052ee1f8c6a89b4d8a8edc56e7bbbecf51aefc72c02e855c58517ac55f3b5043ad563d61d3d1df9e0c114555227dc7cc016cdea405b234812b8cb1d95a06fb0451edd8616e3984475f8794a37120ba0d60dee6e5829a4db7bde9f7e2683c999bbce908e8b8e003d11c'),
	('2027-01-05 09:21:18.083008+00', 3, 'encrypted', 'key of completed with a decline', 'reserved', 'outcome', '\xe1a47393839c60d408cd2ae54bc3904541f6edf741172911e18017c77917c92b5837e1bce101c196958307c3b141da5c3ecd6b9ac9d2dda540125d13196c1db5ea816c44bf7ab4facb4a30f19a'),
	('2027-01-05 09:21:18.096181+00', 1, 'encrypted', 'key of timed out', '', 'outcome', '\xe1a4739383f010ac34f5e1c9217aaa7d694f666adbb3c071bae50359b30ac2650b01ac035a3723686b9bd4fd14dd836683abbcc903c96e309dbbc72856bcd126d21067'),
	('2027-01-05 09:21:18.278387+00', 1, 'plain', 'key of call unknown', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.280869+00', 1, 'plain', 'key of call unknown', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.28418+00', 1, 'plain', 'key of call unknown', 'charge', 'sent', '\x017b226b6579223a2233616161323034302d663831322d343836622d386137652d353930383065633631323638222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:21:18.304298+00', 1, 'plain', 'key of call recorded', 'charge', 'sent', '\x017b226b6579223a2232356264616633642d653534372d343263382d613333612d363434366137663338346237222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:21:18.298504+00', 1, 'plain', 'key of call recorded', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.30128+00', 1, 'plain', 'key of call recorded', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.339115+00', 1, 'plain', 'key of call to inquire', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.342924+00', 1, 'plain', 'key of call to inquire', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.356948+00', 1, 'plain', 'key of without an entry', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.358502+00', 1, 'plain', 'key of without an entry', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:21:18.367501+00', 1, 'plain', 'key of parked', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:21:18.369209+00', 1, 'plain', 'key of parked', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:21:18.39903+00', 1, 'plain', 'key of call never made', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:21:18.400594+00', 1, 'plain', 'key of call never made', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.429923+00', 1, 'plain', 'key of running a call', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.432369+00', 1, 'plain', 'key of running a call', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.32421+00', 1, 'plain', 'key of call recorded', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:21:18.344401+00', 1, 'plain', 'key of call to inquire', 'charge', 'sent', '\x017b226b6579223a2231313862366432362d333666322d343236392d383837632d303534616635626138316538222c2274696d656f75744d73223a36303030302c22696e717569726573223a747275657d'),
	('2027-01-05 09:21:18.359627+00', 1, 'plain', 'key of without an entry', 'charge', 'sent', '\x017b226b6579223a2233386437383035382d333334612d346439322d613664632d316634343535313930396432222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 03:21:18.370291+00', 1, 'plain', 'key of parked', 'charge', 'sent', '\x017b226b6579223a2237396438393132352d323636312d343734342d393764302d373163643433343834646266222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 03:21:18.401821+00', 1, 'plain', 'key of call never made', 'charge', 'sent', '\x017b226b6579223a2266656566353662662d323062312d346632652d623561652d346135666134393533366332222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:21:18.412879+00', 2, 'plain', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 09:21:18.433877+00', 1, 'plain', 'key of running a call', 'charge', 'sent', '\x017b226b6579223a2231323635323438632d646139332d346631612d396435322d653437623462626231336238222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:21:18.456498+00', 1, 'encrypted', 'key of call unknown', 'created', 'transaction', '\xe1a47393836a0cfde338b7c95d53c6905c12a91ff0f4d2ae5f6f7013a12936a81fe39f5436868fff200262009b6d9db92c37b56fed5e2c3f8ca501b3ce99af571fed73f2486d30e9c33f8b7f36ce7fdf0f73144f01a11bb196188fbfd34fa9103e1ab70c1ee2a28a1c48901822a70c5edebb359398d97b0fbabc2b92880db4df9b2df1c6c692f21bea12e1f22c3a22d813d27ed69153f5bcd08bc34289842b621f862a7e585914a28329c634167dda086175647e0684ce98d903b3e0009d3d99f194c391c405195d2d23ab7d0a059fa03fd614ef403d1886f42aeffb6de1e800cafe15ca9ed07b88556ef7535e34397c0aa538647b6f27a27ad83ea11faf05ddd0ffa5e5d84de6347fb36976f296cf1261051f88730520f2225740b7e277a22596598d7d830ad0715bf334f1d83a70d5d8ee8052b2e0237e2a3a'),
	('2027-01-05 09:21:18.460507+00', 1, 'encrypted', 'key of call unknown', 'reserved', 'transaction', '\xe1a4739383b07e7fa198431d3e659c9bcbae12618973ec12cec670c3505b13688a1713f4659843dc7e2584c7fca23d49b5a2e4545d4929dc6f0d965c0c5f8ca706f89feee4f31e2fc27c1179eab8eb6562f24057abbf71e8f41c1582c8af1b7ba27a21da81bc78cb96f416802d7fea1d400c364e7a2d03d7d946a312f0527dc9fbdb0145cfcc02d43e44972dba6ac93e22b4541b2135ae010c72da32d89081b5eb5e961b96a4716faaed2f8a06ffd03563794d963002f7f6148446363ce2053cc9a0084f26d2170bc0a8696cbae39990e960686f618c0e033990cca298f99a10f9395c9ab7bbcc7717b77ef7b4297710d039d474d9a8002c15cb26fd8138687ec777590ed67657d33123564ff28f94f522e256f72617d4f8c12b5ec6b84cfa1a786eff9399ef762e165649e262de3b2b9336dfae67293c20020b'),
	('2027-01-05 09:21:18.463584+00', 1, 'encrypted', 'key of call unknown', 'charge', 'sent', '\xe1a473938363dd80143323f73beb60a08efeabbc67c306c318a31a4b08e2e433c4add65e12efbf7f14b281a26127cf9479028ebdd13966e1171c5e3227c989ad1f888cd84584e8c7687dc42873875b360e9ada3dc155298d63a1494e4a55165e8f81'),
	('2027-01-05 09:21:18.49263+00', 1, 'encrypted', 'key of call recorded', 'created', 'transaction', '\xe1a4739383b6a2faa054244c0cc6a118db2128a1bedfba3a26bcfa23706627f3caac67e4b28c61fef4cb4d0df3b3cec0106093eeba5d2e6e125437007f9c7eef945c4811cced7125735f61fa2720890f4ec2763ed541f00a6effef34bde8c1bb5bf3e2c5f7ec96b4718a2d28074843fb66c9eb9105d74b7727628cb6215202cbc5d20824f40d4eb337a9b9e5de3855729bd8381489928cc41e4432a13ec5f23ce1c4f2232d0be6a32b8427722e111b9603c914b2dd25e126ffbff18a726ceeb38b496794bbd4a93ca3c991e167961b05275dba1ea602837f832d0f9c6d2f1c8da02b7887727072a9c690aa88d5dab6cac66125ea2385dddc6d20eb0ab698eb0d255497bc820a9d90800ef0958361b8b83b9feb562d51f617b5b03091d599e7982b7ce20423876f30e826b1178cd33440534389ebd69df4840227'),
	('2027-01-05 09:21:18.496355+00', 1, 'encrypted', 'key of call recorded', 'reserved', 'transaction', '\xe1a4739383741825e9cdff8280189091f12ccf839bb4247adb1dbf762d5e32b239db7f90a95581558c05e4373692d2718e1e893f2c21002a462f7b63a595bf3145297b5ad57db99b3c09be80c401d1fc781647b812b177e7bab3ccd9f806ee11cb5b96197e190018467157f800ff92ed75e1bfbe807a9a27855be698655e1c9c2eaac080adc1f719ac67c291c756168e005403c94c35b771619d8f334d39d24feec42e125ba3630c077cb890961146ecdaff72bb766c1f53501f69565e07fd2f47d4c6b1ec382aeb5f11d3fe979813e3a05c90583bbb26369ef6d8b477f3103d789b30c0f3d8ff0bb20bd1b2fb39b49aa416fb9e30384ecb8bc4257b48298018090787b0a205107a3e76aad8d4b06c5004e961b1c490b183d3275e42748ac36a230c2196d926509d64b01f9f0f7f842851c86ced595ca4e7f152'),
	('2027-01-05 09:21:18.497793+00', 1, 'encrypted', 'key of call recorded', 'charge', 'sent', '\xe1a4739383d32183b8a1d68352984958f18d95a95356aa4ecba015407d921c241aefc8993affd9b2dd7924712911a814a822d713f82e06d0692500385bd9841ba7b1a3838d75eebcf0aca3f61d7f14bac1f3469b417a43454794c53ecb32ee5fbf30'),
	('2027-01-05 09:21:18.50604+00', 1, 'encrypted', 'key of call recorded', 'charge', 'result', '\xe1a473938389fc1db43c6d7fde3b7bb1ee4ef97ffa57384347ff8c0c61c34c3c49de5b48f7d996eb5079b8ca640c2c6a4aacc41651129c245373f1bdc0ed387596ad3412e7e121f74343b044c571e9599d17fc004ae806f9aa86ceebe8fb6a5478701538154b0cf41302a6b8cf581216c1d97f5e0da65cab62ad465d17a76effa39b760699cd5b085638ac024721146f58579194d6f1ea06e5ed681eebb9294c10676f54437a406e5d7399c0ed3f9c90f1a72d81843387dd19606fbbfbd83181b817023527f7e57b63e27335907d582dd4ceaac49eb6b297545893136a3f83ac4c5a4f4a9c21a68dbbb0f1a32f38713c92088cf89ae6685ebb371a1eb73b5a7f20923dcb96484f5b3a8105ca4136b9b100cb8d6c3b0e00c89ff2ccd7cd29dae53b0557461215a0dec03d761a322633adbacae918facfd932caa7'),
	('2027-01-05 09:21:18.522706+00', 1, 'encrypted', 'key of call to inquire', 'created', 'transaction', '\xe1a4739383fe25f59802cb332c309c3e739436bc793edb272b41337c88cabd665ccac7929a6956583d76aee78c1cce4c98eee23d02504144874f85ce40a631f3836a8166211cf2961a806db7a32c364115e743779b0f359965b168bf21b4fad3c69bdcf384abe061a250c092dd88eb3d121251607231504b20bc388801d9187ae11546140b4ecfdb5275d9fbac895fb67d2b5993610a22aee2fe7036ef8e83558595924569c73bb862210c5f2f25dc26279e593f74917337029550217367e11ffea83f43bb002fcadeab6ace27711d3c94b5dc63c2540621567f350b5dd7dabea62a922bc1d0f4b3e3a41ff12953c233b6b1ffebfa1c71349f9f47b5aed828ee2b51cdb340b4b372427f581c7a714a377aa89f7bce2d502d5242d2f4d75802eccf43cd4f2a27712950ee1091ada37efa30cc468e3062f02e1062'),
	('2027-01-05 09:21:18.531028+00', 1, 'encrypted', 'key of call to inquire', 'reserved', 'transaction', '\xe1a4739383881ce7c7fbd26741ec00258cff455bcb1acf73306a29ff38cfdbec05840c1d8972222c67018ab15854282f2c3407e48fb22a2b6126352bcf50d63f7cdb03e64582128c88fcf841baa175b80c93f7d9801c8e2951309da287dfec8be51ae1d0788fd4ed66e8a0d9691df597cec0b071917e0dac4beb5c39b64eb07d788da4b0999fc6b581bf4f54b1efdf372257dd3ac65c73a8b29e67f576fa5735fb9f805791a6555eb5e46f59ab389ef22b1aa4d89c9c2a2fac03cf267e7e738664e01582e55670526d985ba25d60f5a70fb66f4e6d72c8017c3b88790a3ece24de74b742f8dc620dece3d3a4aa457faf0eec929b74d10380c5acef9e494d41ef32bc199dd1c7bb8822a81c94eb92b048284d0356f469f84b601b5cc7c03fd421f9ff84dbaf56a15d3dcb19cf824749a12ecea06c0a29bf0dc37b'),
	('2027-01-05 09:21:18.538058+00', 1, 'encrypted', 'key of call to inquire', 'charge', 'sent', '\xe1a4739383ac2d64a37f477cccade9d4f75cdd219901a07e130a2ef445f458014262291a5d98a43150d17a6a959c36023a2181a5def213d60cfd395dc9b3d24b1dd72fd89450cc6bebf69ddb799acef6ecaf9eb3eb6c6233939f883e067908a875c4c802fce21fb1ec0ee7a8651e8a475e8e'),
	('2027-01-05 09:21:18.555587+00', 1, 'encrypted', 'key of without an entry', 'created', 'transaction', '\xe1a4739383b006064d68abf69d5db555190892d722e97457cd1acf2c92dc569bed214a8f5cd04defc5af000a825c753f51c5ebaeb0ef14c989ce344072f0072b6f6ae76455c5f075799dc41c1dfe54ba59af1d5fc7dd7ac00ea938a18695d4e990852514b0efee6f43090b2c549a6a6f7c70dfa1d9f063b64a01ade0f1cd6ac09f1c2cf196d407ad4b8499b8d1131e3e8478af2fcd0d102233762776f73104f65e1c1bd53fe67d9916931d0ff8f0cf0b07fa356ecebc3879ba808dc19e94b7763ba0f773186c04738c434c248494b4201c5394546630d3f2bea5103868aed1e1614eaacf22b9944ddb205f0bd6ee7520c701a088de3cc6f83c6e8d9cbd7de308dd17ea0ef31cde79286f0afc3248b989a55ae9aad9f6f6c13bdab050f170d939a4132d236b8b6c6124031aa7a6fc723ff344ff89287be71a4a56'),
	('2027-01-05 09:21:18.558176+00', 1, 'encrypted', 'key of without an entry', 'reserved', 'transaction', '\xe1a4739383d94440ea9f92a4efecdccc5486262e8589a50adf4509cd4bab9e8a97807985583dc3c0b203eb5e1fa5dae9dd6c969992fa99fac35ea90a372887646095ef345c855a2c3a33948b449ce8ea5667caf30aeb11c01c98f74d2f2da066ed1de75938d8bafa9a6715a5dc8b5ec89565ce37a8ac5e4dc289cfb0c476ced5f63be933c5231878784586f22501b78fe7f03e9f33dbd287a73dadaf5738106b5a0710701369dba3f2e23bce48e3d9c557fd7a3e88d7f5df11adcd355b447c960d3a310b4cf9cd14de5cbf478e9d0db33ab17d880e106fede7d1d2853b4984a8f67bcfc7b0fbc43139f2066651abcb0351065c455fcbbb9ae1c49246399c5124f4840cf32e52cc9927645379c4369f42205a1dada217a101a6fb930f81c05d00da253fe4f8399acbd65b687ab3f4a454989b825e9b313e6af586'),
	('2027-01-05 09:21:18.559572+00', 1, 'encrypted', 'key of without an entry', 'charge', 'sent', '\xe1a47393832791481f38acd09bc22dd3a83ebc8a7117d0743e68ab66f49b836b9d4658a27d09fd141f819729b89d15c0032949290b2ce51481b9d9ff1fa94741cc1fc57ab93fb2055a964054007f65aea889750b10c851a089682a7cc240e2860eea'),
	('2027-01-05 03:21:18.580562+00', 1, 'encrypted', 'key of parked', 'charge', 'sent', '\xe1a4739383d3f7c746267a69c1e73ecc9a82c0a10346e863b4079ab759491e07c6a1873986801e3558af41d3c55358f5035197e4bd1b59ecc9e43acc905517eeabc14399b6a51c6f84f16a7307bb68a96878508959c04ef4a415fa742869edf84b27'),
	('2027-01-05 03:21:18.577011+00', 1, 'encrypted', 'key of parked', 'created', 'transaction', '\xe1a4739383f03dc870005c685548a383d6598da65a83391ce7fe4dddf9de12df88f8ae32c3e4be114f85edb38763d880117658e9dd01bdeca67734bba7dd7662ac1105074a59155b82957987cac6142c3ec62c68571d3e0ffcbcb614291957f3c29b201d2783ebc465d98240e2dc8f931b7ff43484b28f19a77449e50780d8dca34e83e5cac0e9e96ab0738988cc6b0a0ccfcda27fd3a79b536de1c9acbce68a2bf05641f5678ec652ca26e727f378f6c0ca94e7f7bec9b406a1e03debbeb511badc43d873eb52eff05a2b3aa8edad6d24d0c60b1da841d3d5f87f26403874d553e40e491a97520124b9f4ac14bbf3ceb23e91e5762940aaed402861160c12dfbb5401eac1c88e27a525dcd2ed3f27701652b786541826414194151e1fc7c9962ae3860fd8b1974227020742070ddb35754876727f57d5d6168a'),
	('2027-01-05 03:21:18.578941+00', 1, 'encrypted', 'key of parked', 'reserved', 'transaction', '\xe1a4739383d9ae83330d1d5bae764c73802103e3ac0dfe045c2eb2868967f0d1c2e5a98ff88eb25898ed29b3d0a4adadd6246ce86fe2ee0da247e7d771a06be0f1be777de202d6725b5f9bee47ea30d7226f944f4f43c76a4d823099a3525fdddd8f59c96fbc432c33e40fb40f02261088578029e9c43b4a75387e12cae0660ca6e8995bedc2fb602d640b50d4880978d369888014dd7a4b756046dce5d587bfdf30a9ec54e18bd797d237881c798dd01cb4da091bb3f216550f28e572754f06f990a65e8da2cf6b70d9a4f065c029d5b132f50ed99444251543113051261b46b6e06ab780a2243dfb013da22779f2a4024e0e0b82bc973a2535db12a8353a010fc108a235fad9a31acb02af8827efe9cb1850a4c16e86a5bb35fa95a27dd8be1584e2e57bc3553f780864ae41464e5b188f2e341cb2b6fabe85'),
	('2027-01-05 03:21:18.622614+00', 1, 'encrypted', 'key of call never made', 'charge', 'sent', '\xe1a4739383f161b85de0d2fa541a967eddf147a42373d9a59bff676a9dc045b79c2cb67ec84d53a6d53f8b52ad4a71433d0883445adc31df5b1b75488758dd3dfd4d37b4af49a49bb0cda106adf47c0475e37781e02017d5ef436f424f02a95f4c7a'),
	('2027-01-05 03:21:18.614361+00', 1, 'encrypted', 'key of call never made', 'created', 'transaction', '\xe1a4739383a4e9e6f6c8caaccceb809d4cc5244ba6c6dcbc97b8fe2d5c8c959f3c9d4740066ade59ec91fa89efe4e270d6c1e13c2ca2b1ea22f60c2afc2d30479cd8b962e4d143a5e07ff2d617cf0128280b6b94d1c1d0948efc1b47eb328dc3dba48574ea5ae84012a255e21b751d7f1b200563497db224e72ec98d0eb1bd3a3b356e4fb67e42afcb653b681d253dfc560822ae5cf03acf50499aa44134eeefc503ae464fa70996cc410cba9779834d03c3756a8699690faa99b011b6a03301dbc8418ffee2f683c1b1e37d2a665adbaaae0861960620add56ade5cc62e9405d01396f21e86dbc803072afc22f3fa075d8de484cb40749659a79dd159894374f621df2b7809fcedfd860c2b07d5eca4caf5322e57a415a8998f17a928018134082c75c34144aaf9dfd9b379cc3828714f9911d7fee5c2a7a2a8'),
	('2027-01-05 03:21:18.621399+00', 1, 'encrypted', 'key of call never made', 'reserved', 'transaction', '\xe1a4739383f6f5cc473b101d5661e1411ae6c243fa2162f896e71e4c929bd17a1c10aaf558cdaba9c4ff2905c033340361f1d8c44ba248c3e2b3586d9241c0b8ffc9af8f225daa35562d8c4403ce6d4a4b5ac7ef7cffbd5e22d5e08aae259cb596d03efa7588bf06daf0aa086e8ca0c906a12520f622856fcaca04a32fce842618c5cbdef17dbcc7eacd6cf68d1205f42f2848caac201db7ae8fcc6d51a7ea4615012732793b1dc1c2ff1d7b43ffe524b085a020e855dfce5ed75262494e646680c92f78c824e493330e360d2d76a43a1b593674785c0ab0fe740490d3065b91cb97ea7390849e3de2869b478578b294bfbf73de1aaa07262979719df35fda2e3e563483bef7d78cc9f4f8ac734c44d0fca2ccd4be47111774dd5ea64612be1f113c27787e4364384d4e8f40dfa7a1b1f52f155109e338c10127'),
	('2027-01-05 09:21:18.639819+00', 2, 'encrypted', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 09:21:18.656578+00', 1, 'encrypted', 'key of running a call', 'created', 'transaction', '\xe1a473938350ce6627f1d6ec1cfc95b6ade82934b069bd6cc63d740ffa92899027997ba2ef241314d5c9ad0ca51a3bb1cf445f91c965e572970b946277eedca2c7928219e076ee04b6c120eb237ca64f7421d5bddf28308c56245b542dfca28f837abd9d92cc86906985520833f205f31554deb2f1c7ff1cf0289b7d9bced05fe998fadb0103be4f7e9ab227e061bbf1b4f789dd9001384289b2206683edecac55fa650be06f8cd457e82b930db813da69a666af90b47da79f73db9086b64b0ed40655538b464b371b80b851cf533c7b31ca4585a784feaa0aa5234d77a87ea7e2370ce97a02d5bd799bcb33094606b13d0c275160c3de57d2bfb5b23d6648dda3f65154d6ca00510e754ba12604ccc221fce9390a68d6139311ed8e363de79816cae2e970db23585060759aeb2a6173d31da2f1e5a2c0615af1'),
	('2027-01-05 09:21:18.661427+00', 1, 'encrypted', 'key of running a call', 'reserved', 'transaction', '\xe1a47393836cc8bb9e3ac2b88a9b7037fe01880c4519579d7c1de45187fb442f264053e57707030a50966cb9ddc7651bec4e4d5df20d007d35b82ddd4424e16e0b368df7dc1d44b32fc170f5005a36faa4d9130a766fa618ad2d334053f51bb13e63a896b7ef3d00e5c5c5f2735aa5ecc6a91226ab9f1d4a0ed0517475afc48282f4931a1f7eb09dc3d0ce1a8fef361b4bd32d27c426316247fdf264c2f251d39f838a1a0aef1d7806425e3d4b4541c1a1dc71744f4023eab7f24c3bf82592acc287edec3fe8d053b97b112804b553339d04ed22ae643baa9cddfc22157b281af124538ec4b30a724e3fe8acbe224783fbf837ab55486f79be8ca5c076996ab9b1dec7fb3ee25f8bb29cdbad9a8bf3be56076317e12f64e91230874d6ff2a921d4126313604b560623f93e62ca3cf0f41d2c4b9fb180605699eb'),
	('2027-01-05 09:21:18.662785+00', 1, 'encrypted', 'key of running a call', 'charge', 'sent', '\xe1a47393839314b5dd9e0a0be73f7dbc5de77a41e6350a3aac557be098d054aa66698fcdb6e9ba3a07a846a9776d87653477af167416072e7d2d0e95206589d598f4f6a6c34d431ce70a3b5d4083af90a0864b758b763704b75d3759ab19a62d4c3e');

INSERT INTO public.idempotency_renewals (owner, lease_until) VALUES
	('8d278e22-0833-4cbd-a978-2730a31cda8e', '2027-01-05 09:21:22.424813+00');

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
