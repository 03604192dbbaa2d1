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
	('2027-01-05 09:29:26.981234+00');

INSERT INTO public.idempotency_inbox (expires_at, consumer, scope, id) VALUES
	('2027-02-09 09:29:25.434093+00', 'webhooks', 'plain', 'event'),
	('2027-02-09 09:29:25.452816+00', 'webhooks', 'encrypted', 'event');

INSERT INTO public.idempotency_keys (created_at, expires_at, lease_until, open_since, resume_at, retention_ms, owner, attempts, scope, key, state, fingerprint, entry, arguments, last_error, answer) VALUES
	('2027-01-05 09:29:23.884441+00', '2027-01-08 09:33:43.084441+00', NULL, NULL, NULL, NULL, 'a1371dcb-1375-4b4a-b4ba-3b55899d215b', 1, 'plain', 'key of erased', 'completed', '\x88a4f416719b697d3064b772eb3c69e7571428cb48b66ec7004d4aa6c92801c2', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:29:24.002014+00', '2027-01-08 09:33:43.202014+00', NULL, NULL, NULL, NULL, 'd0abf561-89aa-4465-b6cc-ab07829c63af', 1, 'plain', 'key of answered', 'completed', '\x3205184c8cbe93b1cba9d1f3149e4c59d1079f72e30586a6a624e2e795507470', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 09:29:24.039935+00', '2027-01-08 09:33:43.239935+00', NULL, NULL, NULL, NULL, '656760d4-4165-4840-bfb1-ea3f64a16769', 1, 'plain', 'key of answered with headers', 'completed', '\x579041638cb706002619917f57e6e57d6e8ee00d7c4dcdc8387e6c64166dffe7', NULL, NULL, NULL, '\x0200c90000002e7b2265746167223a22572f5c22362d3639554879426b6c377a55614b342f367157564d4f6761666a57675c22227d5a6fc3ab3b31'),
	('2027-01-05 09:29:24.109545+00', '2027-01-08 09:33:43.309545+00', NULL, NULL, NULL, NULL, '42cb665e-2bdc-43a1-8c6c-0c14e9afd564', 1, 'plain', 'key of declined', 'completed', '\x3fcb69e9d6973babbbb62f43b1b06c7d9b150f64a13720866ce14d27a2d1f2a2', NULL, NULL, NULL, '\x0301920000002f7b2265746167223a22572f5c2231312d446264574d73773573676e6d6b57714f37615054797437373866305c22227d7b226465636c696e6564223a747275657d'),
	('2027-01-05 09:29:24.152337+00', '2027-01-08 09:33:43.352337+00', NULL, NULL, NULL, NULL, '2d078040-a702-4099-b490-edc2b6ade159', 1, 'plain', 'key of too large', 'completed', '\xe14317cb40d7bbeff4a38ed87899233f861e6e2a003c3ba0e460568acbcd80a8', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:29:24.22787+00', '2027-01-05 09:30:24.28787+00', NULL, NULL, NULL, NULL, '542ea4f4-5d0f-489d-8da3-0e15192bc3a9', 1, 'plain', 'key of expired', 'completed', '\x4ab8ec1fda9390b534e5a5bb3eab299bdcb2fbc57ec3a9e9b106f4be0a5b4619', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 09:29:24.919386+00', '2027-01-08 09:33:44.119386+00', NULL, NULL, NULL, NULL, 'b4b5253e-e11d-4db8-ba88-3a1450a9cc7c', 1, 'encrypted', 'key of declined', 'completed', '\xaeae6becbb0de228fc2d8dd4a814f5d7b787a7ad1e8e0ce84f8198c836bc8cf3', NULL, NULL, NULL, '\xe1a473938307764e23f6a927bdedebac6ec57c40b459761547f1af0ccc8d5be70346caddf67a6ce76551ae3587003c014673ab3d8c6471bbd51a8128afa1d312ba2c43732a3ef95ac30bf056f2acefdba5c5a5d606f6120ba3ede73a1246461977233ddd47474e62'),
	('2027-01-05 09:29:24.274396+00', '2027-01-08 09:29:24.410329+00', NULL, NULL, NULL, NULL, 'c4e3183d-8b7b-471e-9f51-12b9e7908206', 2, 'plain', 'key of closed', 'completed', '\x28a871a72fe4b57ac5dd27aa7cf283a3c843ee66a08199e4b995b8cfc1f3d9ec', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:29:24.433617+00', '2027-01-08 09:29:24.549911+00', NULL, '2027-01-05 09:29:24.44189+00', NULL, 259200000, 'e5f72031-fcec-4bad-b7f1-69cf9f2acb37', 3, 'plain', 'key of completed', 'completed', '\x4f076a79914c823cd8f69e295e5528e448157e1336fcfa936644c4e9bc2e576c', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c65746564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:29:24.940058+00', '2027-01-08 09:33:44.140058+00', NULL, NULL, NULL, NULL, '5d0d5cb3-c337-41b2-b523-16ea0a6f6b9a', 1, 'encrypted', 'key of too large', 'completed', '\xdaf1edc556a8a6fde53dfdb138ba02e1f116af2c3842c202523a2d584facfe01', NULL, NULL, NULL, '\xe1a4739383f57dbf6a7d86b60500ccf41c73ae94ad8a0e22a0bac19e81fb6a1b498f'),
	('2027-01-05 09:29:24.561798+00', '2027-01-08 09:29:24.663473+00', NULL, '2027-01-05 09:29:24.588782+00', NULL, 259200000, '11f1974a-240e-4080-a543-ce9c906a414f', 3, 'plain', 'key of completed with a decline', 'completed', '\xd85556cce2cfba198d21b2f39d8e2f1fb907d32638e0997207cf02feca73cac6', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c6574656420776974682061206465636c696e65227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:29:24.674953+00', '2027-01-08 09:29:24.704073+00', NULL, '2027-01-05 09:29:24.68891+00', NULL, 259200000, '8d55fb8b-e554-4bba-a51e-bd50f2f6667f', 1, 'plain', 'key of timed out', 'completed', '\x1dc073de8ee1045d7506aec50a0193304a63a767c173bb12d43f3a729af3b485', NULL, NULL, NULL, NULL),
	('2027-01-05 09:29:24.725281+00', '2027-01-08 09:33:43.925281+00', NULL, NULL, NULL, NULL, 'eef57200-ada1-44fc-b1fd-6d13e42af473', 1, 'plain', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b2276616c7565223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d'),
	('2027-01-05 09:29:24.766983+00', '2027-01-08 09:33:43.966983+00', NULL, NULL, NULL, NULL, '2a73f60d-3242-4b35-9d39-72aa1378f844', 1, 'plain', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 09:29:24.804083+00', '2027-01-08 09:33:44.004083+00', NULL, NULL, NULL, NULL, '04e4b982-32da-4b51-99c7-8caac273236d', 1, 'encrypted', 'key of erased', 'completed', '\x18440bb232517afc69b8711a1e17cd57f9b14dea049c740e459ca3bb09c0496a', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:29:24.860633+00', '2027-01-08 09:33:44.060633+00', NULL, NULL, NULL, NULL, 'a1a9dd79-f314-4290-9601-098b31cf878c', 1, 'encrypted', 'key of answered', 'completed', '\xcd587e20574f35849ed9b8ac98988609ca3a8b2a0cce966263dfb079934bbb62', NULL, NULL, NULL, '\xe1a47393838367cabbe405ba3205a437aa120965da1c5dc2a4deccf784bce910e8e68086239cbd54df55e9f653ed7d2b8363493c521e71673eadfb5dc4d65dc2dbbb77941a44980b51bf23c2a4407a768c5858e7f8ad823602cd0e49614cb2c1f796cc'),
	('2027-01-05 09:29:24.897728+00', '2027-01-08 09:33:44.097728+00', NULL, NULL, NULL, NULL, 'f3826270-a3bb-4adb-8e7a-063fd33e5d2f', 1, 'encrypted', 'key of answered with headers', 'completed', '\x12c1861c77bc96f73e2d85ef870a4e99f06b5a83b6a1fc83b602180fb9958f42', NULL, NULL, NULL, '\xe1a4739383fef5a3e4acea7c7e9c8349baa27f5bc00ebb34ab1727280984febf6ca2e48df5ee8f4bf96395fe069ce7b945c91a5db8f27f20c24857350ace50c4e0e8b08e278c0f62d1fe3ccd205c617373451609ed32e2364bb99208'),
	('2027-01-05 09:29:24.962346+00', '2027-01-05 09:30:25.022346+00', NULL, NULL, NULL, NULL, '23ad5125-ce80-420c-9e69-f85286809ca7', 1, 'encrypted', 'key of expired', 'completed', '\x6094f6c7b00946e38ce6f918e62da5d0ec03462e01934a23f4d6005c84d1262c', NULL, NULL, NULL, '\xe1a4739383dd62a2de87ce07f05a8903a7687350d15502c714985be37ccd7fdfe20006f1eb1e840a930c654b0591f46d5d74f413388819d207a030f2abba3610c5edafc8a76ffbccadb65944d5101b2615ed74e22a9990886a5fe85ba266ef32d820f9'),
	('2027-01-05 09:29:24.982135+00', '2027-01-08 09:29:25.044237+00', NULL, NULL, NULL, NULL, '7e035b58-0f20-4cfe-b2dd-8f6d0fdf5609', 2, 'encrypted', 'key of closed', 'completed', '\x2ccef250c079475b01407041ee0d70ff70f74376b1c212bb731e7c35424fd98d', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:29:25.168007+00', '2027-01-08 09:29:25.237092+00', NULL, '2027-01-05 09:29:25.175226+00', NULL, 259200000, 'a2b194b3-ac7f-4a56-8760-dd59d46f6771', 3, 'encrypted', 'key of completed with a decline', 'completed', '\x19c3418992d458b1efe3600354addd8d64dd9375bdbf0816798556e4431e9026', 'pay', '\xe1a4739383dd90c19748d60fc8191fa06d5d7194fd512e1f3ec07c6f51bfc3e6c707043bef1a3e6c308d209155e0d67998212dab015852797ad5bb7ce79d72b7407b7773f4a634849431c7d0917c1d7e6731ed7ba34d4268bff55d039a8cd855109dab529dcc4c1b6593369c86f120eb3ae518f4997844cb8577699c094f74fa871ff876976f6b1bea845a2ec69a98d1bcdb66681adf07487b0b828880029176ceb5b7a13e60d4b52467', NULL, NULL),
	('2027-01-05 09:29:25.052145+00', '2027-01-08 09:29:25.161409+00', NULL, '2027-01-05 09:29:25.060765+00', NULL, 259200000, 'c926683d-fce6-40f3-b57f-be2608390e7f', 3, 'encrypted', 'key of completed', 'completed', '\x98feba4f8bb5df260872e23933dda3b22c79631e9441c325c7767459dcd48657', 'pay', '\xe1a4739383604d01252e61936936bb18f03def1c88290832fed87570a0a5bea36541930b8ef4023ad185e00bb0842617724659d309b86023971f9ee9601508c1790867c1b6b85f3aed5974296619c88d6d10bbef90164324b4f9b08d015389f078f42a58413079ab80901ebb04a8e6cffa5fb0cd312188a5cc7bce2f7af25b7e89b3435551cbdfab72c508e6a7afeaf6339d6106627e4f02954599', NULL, NULL),
	('2027-01-05 09:29:25.248804+00', '2027-01-08 09:29:25.277251+00', NULL, '2027-01-05 09:29:25.262803+00', NULL, 259200000, '97f93e8b-1ab6-470e-8a34-516859eb42c3', 1, 'encrypted', 'key of timed out', 'completed', '\x521e9bce36dd141dba94374f7d65d58d5f8e899eb5c00f6490f863c712f921db', NULL, NULL, NULL, NULL),
	('2027-01-05 09:29:25.291086+00', '2027-01-08 09:33:44.491086+00', NULL, NULL, NULL, NULL, '7fc2acb7-ee84-4d9a-88fb-8a022671b25a', 1, 'encrypted', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a4739383c0ecf5d741630be8f6854ac8d0952eb5ccc1c6aefa7674344241405843aee847f02ba4200ae59c591c9e539330812e1b90d392d78c2304e0a82d20b0445ec0af9193320379fa12b62f33824ecacdbee30ecda1e485ab98e9ba0fe1c8a032b972ec6352b844f7f9b235d4c502c045f17a8ef9303d1e68eaa6c099de03df7432795349db3504f329c1b029f302768338be1f02ca1b35b45cdead2535f9c33ee844fc2c3766a4dfe71be538a0b1e0302c052fa5c2e9ed475fd5580d5d9a1bcd8493f06f018409d8eee123d996d843ec3a53c21b99c26ab9f3c6abc4c25102ff627648be680a4423393c332eeaa0bf171f4d304d35ff541ceb76a45f58ce7917bc98e93d60a7e1e288a276555ae97286aa53d6af3e0af6bc9cd45725ac7eb1d95fd6d7f49adeffd3f6a9a77c421255a2ceb00fb0eb56e4ddcc8a2d109fa0965ecbbb'),
	('2027-01-05 09:29:25.307637+00', '2027-01-08 09:33:44.507637+00', NULL, NULL, NULL, NULL, '89b285f5-e478-4193-ab15-b4cf2c167915', 1, 'encrypted', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a47393831faa3c0d75bf092d71c8e231669a92376d0dbf432a6f0c0bce7d21627f62ceba38cd214ac9a68026ec3b4f2654d60f8fcfc598dd4403681fba358715f0b1a14424e5e0d736dbb6d724'),
	('2027-01-05 09:29:25.482925+00', '2027-01-08 09:33:44.682925+00', NULL, NULL, NULL, NULL, '6003803f-9296-4112-b8de-e57f3bdb367e', 1, 'plain', 'key of released', 'open', '\xd908a921e41858a40c421e5f2d71a80312de9e37d84839eb27296105d7211e07', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 09:29:25.499553+00', NULL, NULL, '2027-01-05 09:29:25.504249+00', '2027-01-05 09:29:26.696297+00', 259200000, '8e8f87b2-1300-498a-a55e-b5bbe542b0de', 1, 'plain', 'key of call unknown', 'open', '\x0e4f3735314b1e0f749ba2ac0d9ec24ae44fd2493c55db5b3d997c0ef8191d5d', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20756e6b6e6f776e227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:25.523969+00', NULL, NULL, '2027-01-05 09:29:25.527239+00', '2027-01-05 09:29:26.60155+00', 259200000, 'a82dd140-9ace-4b2f-a64c-aeabfc76ca47', 1, 'plain', 'key of call recorded', 'open', '\xc0be68f59ae4e4f08328047e94906b6f765b0c619dcac76746bd5746f9942d8a', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c207265636f72646564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: socket hang up', NULL),
	('2027-01-05 09:29:25.565549+00', NULL, NULL, '2027-01-05 09:29:25.570914+00', '2027-01-05 09:29:26.608446+00', 259200000, '65f61a34-1176-4ea5-8c01-3ba7422ed412', 1, 'plain', 'key of call to inquire', 'open', '\x8e2ff2dd1713546277adbf8b3055abeebb48689e92aae5984e3dc1d85772b798', 'pay', '\x017b2276616c756573223a5b7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20746f20696e7175697265227d2c747275655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:25.609243+00', NULL, NULL, '2027-01-05 09:29:25.612279+00', '2027-01-05 09:30:25.628412+00', 259200000, 'b2ff42f4-7179-48fd-a8cd-1efefbc71663', 1, 'plain', 'key of without an entry', 'open', '\xb58febd4e4ed695b0d19ae014c2b2fc4ceb4594cbcb9c32b66b1418dc3019be2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:25.636647+00', NULL, NULL, '2027-01-05 09:29:25.63949+00', NULL, 259200000, '5b4ed6a2-dcca-4076-ac64-6ccd626c89ad', 2, 'plain', 'key of parked', 'parked', '\x69f2d62991f92770c93ea394a4dc1854759939ce49faeb325b84ddb2e1b22ce7', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a227061726b6564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 09:29:25.770516+00', NULL, NULL, '2027-01-05 09:29:25.784324+00', '2027-01-05 09:29:25.884735+00', 259200000, 'eb728062-85e7-4f8f-a790-54e58e4208ea', 2, 'plain', 'key of call never made', 'open', '\x60f2f4424b34c2c429bd84db9aaa6a17aded4e665538eaa322cc6767ffeb8ea0', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c206e65766572206d616465227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:25.898587+00', '2027-01-08 09:33:45.098587+00', '2027-01-05 09:29:28.898587+00', NULL, NULL, NULL, '3fb71148-0f83-4357-bf41-6dc9facfe66c', 1, 'plain', 'key of running', 'open', '\x4875f758cbbd37c51a064a3835ed2caf78c4d5a7502d673d2188eb67a303a475', NULL, NULL, NULL, NULL),
	('2027-01-05 09:29:25.91683+00', NULL, '2027-01-05 09:29:55.91683+00', '2027-01-05 09:29:25.927922+00', '2027-01-05 09:29:56.95283+00', 259200000, '069d99ab-0ea2-4dee-9b9c-b7ca75d3250e', 1, 'plain', 'key of running a call', 'open', '\xc3b30345ba857a0da31a0bedf1e9d0dd3950dce832ce69f1e67f0cc78053fd51', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2272756e6e696e6720612063616c6c227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:29:25.96738+00', '2027-01-08 09:33:45.16738+00', NULL, NULL, NULL, NULL, '8ff9b026-c551-471c-8e9c-1a7c5d8f488e', 1, 'encrypted', 'key of released', 'open', '\x4bb9e7c6c4d6123784cc8f8d1f438dbb5daeba92631e9754547a95c59e4088d2', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 09:29:26.013766+00', NULL, NULL, '2027-01-05 09:29:26.030527+00', '2027-01-05 09:29:27.475509+00', 259200000, 'ea5154b5-8a6f-4466-8868-4b357dba8f0d', 1, 'encrypted', 'key of call unknown', 'open', '\x9ed29f7a5e1c11c8719e58326ac08a12162ccdf698fa0a7b0ecc92b12161dbab', 'pay', '\xe1a4739383b2ffdf6850fb20ec5901bf8b9b6683e6973e60675b7286d853251edf8a974e2f69283756cde93b3c77a098c74a8d4e96ee0b0190256cb54da542cf34be99605fb7d4459da8e2b001bf69ead5b6d47dfa56e09499638a5e0ef7ad829c67095eb0e6c6d2539775ba7fd63c71e3d5d4b143f192ac05592d4bf14a0ad91ed51c94c14057356aac7c1c2a6947953defc71cfad6b4bed4d9c47ce0f6', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:26.085579+00', NULL, NULL, '2027-01-05 09:29:26.092574+00', '2027-01-05 09:29:27.456166+00', 259200000, 'cda193fa-485b-4e30-9da9-1d8ca4ee5f27', 1, 'encrypted', 'key of call recorded', 'open', '\xcb64d13ee81f8e00d2d3aeca5f50fb33e70aab133763aab07e70e645aeccf6ba', 'pay', '\xe1a4739383d4c7018fba63dee56a3c5f56d2644bcbbe042e341ff843cff358addd9ec3c1a7391b3997dc7bdfc1eb9bc568054d7646d2222c13e3078c89382cf2da96f92e79c98a3e80e824de93f89fce773bd24217aa3ef82561e6db61c29813780ba5a137e8869d10a160661f15d78463c39c4878004db64d2d716db0c84249ea256ec99e603443f4d180e986f8c1baaaccdb1cd6c3a7b072fc7092c8bbc7', 'Error: socket hang up', NULL),
	('2027-01-05 09:29:26.153647+00', NULL, NULL, '2027-01-05 09:29:26.169148+00', '2027-01-05 09:29:27.590794+00', 259200000, '068422c0-3987-48f6-8d47-cec1b8cb29be', 1, 'encrypted', 'key of call to inquire', 'open', '\xbbb0f140cd438674221b539e7e76d37df10f3976681479e5e185898136ce92cd', 'pay', '\xe1a4739383972c4994f760bc87c47f64626ad453b5d8f39bef9d8c337e41d57170aeb7020692326c9047124d33a970450d0596f42009168ac9d2c3e20df113f3754db87dc11f15bc6a1cf7f246c79c642d9e9092b1e2a30eeee89aa49b6c9d5bdadd16c45a9386b0c9957c97e0e6ee059aa78d775ab58468a4d30a46e73f21', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:26.216528+00', NULL, NULL, '2027-01-05 09:29:26.222183+00', '2027-01-05 09:30:26.252191+00', 259200000, '05e544cf-5a9c-4dcc-ba43-81169bd4f25e', 1, 'encrypted', 'key of without an entry', 'open', '\x840f6f54101b85a46920370e30ce75c31aec035ef3d687d01a000757e491e4b2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:26.381119+00', NULL, NULL, '2027-01-05 09:29:26.386026+00', '2027-01-05 09:29:26.452213+00', 259200000, 'fd9e641c-861c-460a-9f4d-88b2403f935e', 2, 'encrypted', 'key of call never made', 'open', '\xfb733024983e7c4c1edbab153baf420d45b16c07afe0b7faa60dcc33bc083cb7', 'pay', '\xe1a47393833664054576ce33cebd5bc0ae49ea3e1dda57ee68fc6e6d760918cba57e3335dd89818c003d20098b4236e6fc766070c823ae78b570a876596c16290309df4270c3e267bcdc7d7742ac789bdba7305e51fb537e61d5d26de96b57cec3b1e11d164767845e4a176d9701314abcf024355a334a9b4183552e9fa060e9684140dd4403432ff93319d30093a4f75d57e2e1b4c34eb4f7b2d2425c6991b0e6', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:29:26.26577+00', NULL, NULL, '2027-01-05 09:29:26.273556+00', NULL, 259200000, 'e124a056-2923-4a42-835b-14b6a0c65ba4', 2, 'encrypted', 'key of parked', 'parked', '\x390c2049f5c91b618768db0cfcca94f9bd66cedd99894baee27ef3621fa43aef', 'pay', '\xe1a47393839614cd37113abd3bc0c99d63091f2ff87794acc2cd12ab90bf321ed2cf03a316e96ce8426fae03d38d7f65188c28b03f2d973547f831c970b796699cde0e1e6396703b0cf4015793b5c6603e660e816134e29422a33f854979c6460289a908be275f0f6bdcbea78147594adef7ef1e7c906b1d4055d0cd27a87b632ae914983798d5520320e0bc5651572b2db32a944da9f3c2', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 09:29:26.460995+00', '2027-01-08 09:33:45.660995+00', '2027-01-05 09:29:29.460995+00', NULL, NULL, NULL, '8b62fba4-c192-40ed-b4f3-17972d32245d', 1, 'encrypted', 'key of running', 'open', '\x7ca4509f8c42de9b75e9f0a00990223b504291716f155beaf2e92b44e3782271', NULL, NULL, NULL, NULL),
	('2027-01-05 09:29:26.471628+00', NULL, '2027-01-05 09:29:56.471628+00', '2027-01-05 09:29:26.477918+00', '2027-01-05 09:29:57.714628+00', 259200000, '672e5bc7-f5e7-4f66-aa89-d8c03b5099f7', 1, 'encrypted', 'key of running a call', 'open', '\x1f72098e2a668aa89e4da843a7f5aa8fbf397668fbaf2601af5e56817b5b72d7', 'pay', '\xe1a473938365f0310a8f9ef7aa9bbb78246de127f6f5971950ff32da8dd51fd1f5e6ff8e468289cc57733d737ef285f08fdc00819969267f90f7ec5966e7dc3cd3faf78d817bef001fe64709ee0cab08d16407a4df58d414ca2107d96c7ce141104ce3dd4b35fdec9cf3df07205e52d96999a9efa17179e6cdd7ed3f97ec58eddfc967201b04e23a312a83d8f77f51146870380a53d9b6c8dca3a9e172487303', NULL, NULL);

INSERT INTO public.idempotency_migrations (version, applied_at) VALUES
	(1, '2027-01-05 09:29:23.452753+00'),
	(2, '2027-01-05 09:29:23.452753+00');

INSERT INTO public.idempotency_outbox ("position", created_at, due_at, dead_at, lease_until, id, owner, attempts, strikes, key, topic, last_error, content) OVERRIDING SYSTEM VALUE VALUES
	(2, '2027-01-05 09:29:25.331699+00', NULL, NULL, '-infinity', '5a4e7ecd-7262-454c-b4e8-97f8050cc6c3', NULL, 0, 0, 'plain dead letter', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2268656c64206261636b227d7d'),
	(3, '2027-01-05 09:29:25.386145+00', NULL, '2027-01-05 09:29:25.417482+00', '-infinity', '549c3403-740d-4d4a-b614-1d01f154e8ab', NULL, 1, 1, 'encrypted dead letter', 'paid', 'Error: socket hang up', '\xe1a4739383f1e2fd9ab581e24a1d0b3559287e454d86dcdf8a0452f054b6db77190f3525503b947d9bd3e4a7b635453eb559396f1101b03f0036f3f55631e1cb8fd2128f9644ccccec492987880cfd18a5a795b498a06cfcd11fa7ed0c888e56968abac32ac5366f3773ec934ec3441edcd21af261853cf1e77f669d5393f60266a34f130ac62c0d608d95a0651f65b6c6dd9088b2b08d4bf16f40ac0bfc222815309545fb2fa813f7d96e18842edcedc5c988b6f4b4aced1702211e6de811de1be54c047b6b1ef425c7389c8f35861d2ac6b073bb83fe1019eee308fd6122a7fd023c0f42d6875bb884be506467488a765273a7e5f04d18563d6a6bfb4ca76b08b9922eeddffef70b51944a65fbac01aa087ef7d1dad755d4d239c350dee9b83e3d12809b508db12f0f2f70f6d1528c23988a93aee604f226a389981e2cec017750a3cf6bc00497162ed0c59b42e219e5ded99606220811ad4cedbcb0e2281de2bc3158e0bcea439fb43c7aea8748477826e413e65316a5e54f0ea780f9e5dff95bbab4bf04e1b94c18ab1b37b41567b996273b'),
	(1, '2027-01-05 09:29:25.320758+00', NULL, '2027-01-05 09:29:25.37457+00', '-infinity', 'adecdc96-a9f7-40bc-adac-9fa3c7004c85', NULL, 1, 1, 'plain dead letter', 'paid', 'Error: socket hang up', '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2264656164227d7d'),
	(4, '2027-01-05 09:29:25.392431+00', NULL, NULL, '-infinity', '20c406fa-4cb6-479d-a7b7-bc4e0cd8e29b', NULL, 0, 0, 'encrypted dead letter', 'paid', NULL, '\xe1a47393835c26756e0b4d05e55fe448138a29ed473ca19d8bb89477217a83fcc65084c7245834f662dbe96fa43e896535739adafc4fddfaf04f127d07dbf99565229a8045d3b5c01e4186c05daa8859d04e87cbb8b82bce7342df5a9257790a593d0dc8809cd392db271acc37bce8651179bbc78c1fb25a87c87d17aec14cd49f069be703f9f7a7c56da6a7edd9a3c8004758fd45d1ed473d448b488b8748f80da9cdb8f1c79857af3e2a1ad4f5bd9a7539246c18132043e7c68c3e8bd5df060fbef9161d7bcbe92abd9dab292b6f90312314d5815b5f597aaeac8c5e49182ada33a4071324fb124d711d74da1f9e7310dedb22a6f10fb7261844e8259e11f0d54c483331b7c89f74f5242faa00f0047a757a336e325e958a31e448a2935d9569e96eae2b2b2dd4369558fd110ac83c6d17bad31acc5a991fdbc2f38284682cad0e0945f39f4be1f0a8f6ad6db5e192e67a59f4ef52cdfa239fb8b00854ee85f19efae3ee0f65cc6b99dd2d752bbbc51330552fcfe9adedae2dd10a2f1efe92c9c7e2c9c48cf0d5e3f963963bcac5880d0076919a7ea8fcf0'),
	(5, '2027-01-05 09:29:25.43635+00', '2027-01-05 09:29:25.43635+00', NULL, '-infinity', '271be220-1762-4135-85d1-06253952b965', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a226669727374227d7d'),
	(6, '2027-01-05 09:29:25.449227+00', '2027-01-05 09:29:25.449227+00', NULL, '-infinity', '94aa9628-42f8-4bec-ac83-550f81a1c415', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a227365636f6e64227d7d'),
	(7, '2027-01-05 09:29:25.461929+00', '2027-01-05 09:29:25.461929+00', NULL, '-infinity', '43f06da9-f348-4ccb-b99e-6452124a0292', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a4739383f51fa1b21c516e5485882a6619d93c09d1b4184a4ed5a94ccf7cb991b9633262550ea1b9ac70b0ccf7d3982c2cbb30d17fcbee3a0c6cece6538670955d721356463b8569fe9ff9f36bd35dc4c173a08b4bd88bb52103e0a2b8bb052e777fddb3c81b30dd479fb21a454f72772eac4e9482cd2d7e8eca3ad093d9a98650e9360abebcc5930d5d1fa0d774036ce7fe2653c97f971a993b6ceb1a1ebc026ed5768a785435da3b146bccd3bdbc5ee593b7b2a51a0c32b69cf44ba522aa05e8a69890e51348308b0a153dd4030207e736d5711c61cf0060886491f1291d9103dd558d9a553a64991bd45063de32149d2d56a6e980b25a7521555ead69b4b071b6261630c0de03ef70f2ae059b9444ee6aef3fb01223bdd37000660e8b69815cf93777413678400e736e5dd1ead46bdd8a9c2c5317011baa5f2ad77069c4f0620017453979f389bdc03b501197bd8b6f492e6187c40a576a22f37884ef723184e362a936190cad0b28bd5e13913009a49ef0bfcf311b00b8561131bc45a1d1a9159296f8982f291277332b7837fe4363'),
	(8, '2027-01-05 09:29:25.469388+00', '2027-01-05 09:29:25.469388+00', NULL, '-infinity', 'f8706758-d8db-4525-89f3-8ca9327ea3aa', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a4739383eff256a5d5b1467fe55d6d8fc95b570f2787a4dc0897207a1af7ee45d2447c49ff29dee9ae8b23c1b16426ec05ec404a646df93dbf5ab7233b011066f24c7288f803fc1bec3d0dde58bffee529b2ef837873cac0f23fef584e91fd94a85a405ceb73dc2af9bc4365de51a073831e24fa7070a48cfed5efadc4dcc729805a946d5b8c4873560e01dfe4c77916be0933b502cd37803a89e7c2911742cf46e0ae7a29611ed07eb584e6d8c60eae3bcc337b5c2909e46d7ba43b3fd2f8b7c68ff4af8d9606dbebb223753a341a4a4e482fdeff396df88688be1ae2606d5cca91b1a2c3ceaeccbc29834a601fd673b200ebca1099efc04e6e7e292c3265aebffb7a9a297e10448169ece8148421254e9aa57aa020ea21e85c3e34dcf0b5f1b7e1857a7e2d95c4f47042016f8a81be4cd2f869b4c433493e9b7ab6d4128679cd121b13a1e0cd3492f1ceb3e5c70a5c2e0b50e3f40ba0f66bfb48e45748db9907f1c550c4a9127ae207e347c98dd07a80e4963237f0ec55b06c315c0d47050455c7907fd482c2633e5f77247d036160edf8');

INSERT INTO public.idempotency_phases (recorded_at, attempt, scope, key, name, kind, content) VALUES
	('2027-01-05 09:29:24.453107+00', 1, 'plain', 'key of completed', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:24.463586+00', 1, 'plain', 'key of completed', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:24.484348+00', 1, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:29:24.527443+00', 3, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:29:24.545203+00', 3, 'plain', 'key of completed', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:24.545238+00', 3, 'plain', 'key of completed', 'settled', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:24.591168+00', 1, 'plain', 'key of completed with a decline', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:24.658172+00', 3, 'plain', 'key of completed with a decline', 'reserved', 'outcome', '\x017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 09:29:24.689358+00', 1, 'plain', 'key of timed out', '', 'outcome', '\x017b2276616c7565223a7b2276616c7565223a7b2279656172223a323032367d7d7d'),
	('2027-01-05 09:29:25.066528+00', 1, 'encrypted', 'key of completed', 'created', 'transaction', '\xe1a4739383799bc48d34adcf6669e88ffaefe817708a58c26d37d98215ef30f3f8833d0f4b146baa60a6344a7e67b38dc879be9c5441a36687ed6294df51cfb8794038693d12ee8703f7420f95be69e8582830cdf27dd0cea5e8ca8aa0dc2251fac857ed302715c9c37c1b12adbdd024d94a503d4b0a445db1806a64c67db40fcef3e2c646677eeb4f3f2a982b259549f66d0b3ee2bbaee321c02bb750457fc050b3167ebe8706671f0fc45d9a9f3c96436f1d21b7a0cc5b273a2e4b6c55bf60b07f552b50a8d823a09dbbd677b2b780c1cc0ac8835997f0e32fb8408eddd59a619e40557701429e182039a0634e0da7b6623081efea6934f87ba67216a23db511a53232d2e3d1387f49841550549275ad3d74ddd89146d8d714006993e5c63a422072b1b5c39607d56febec82e3fa09ac2bc9c3c865d7fff0a9'),
	('2027-01-05 09:29:25.073924+00', 1, 'encrypted', 'key of completed', 'reserved', 'transaction', '\xe1a4739383739ca4eb010e29312754ecb50c14a2d6af27e0fd58ebb355e854846447357e06c779ad7d0777f35f21a83bec9e49482488c0212537eae169d38a768935d7bc55b9f8e6a76bd64e45b9c312f53050f1f7514cb416ed5bc6a601365590084db40968d8c0e8f67893f41b572c15cd7a536b0aab760253bd7f75210c9ef57baa7a81882d655cd9052e9ab3baea180fd529f69284dd451f7a1e84ed5f444d7de582c484ec3d151a6a8414512af29755831fb613ca907a8463cd765e82310bfe6f13ee22f757f0700e5d14f62a420e8a4aee08436fd419a26ec88686033ffe2c89d49225febe6bc709b8e296a52be428fe5e947a1bf0ad252d7d283d01d8aad4c8664ce81c187fb490b2762373e78ba95654876951e9ce011ea25e16eb0ada682eb05074e90ced643bd6e0794984cb67d5b3759e2dd59a45'),
	('2027-01-05 09:29:25.080796+00', 1, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a4739383e4e408b01ffea17929b3740c936b4a55648a67aa9585473151e7c2a5a8036e6bf8c1f3261011a7b4940ba74a040c0f0d04e9410579646a5d0bc5f7a3ab1f5674ed0acb1605064f047e029c48337ce84e39dfcb558c3a1fb25937b17844'),
	('2027-01-05 09:29:25.136491+00', 3, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a47393836026793a07c68977519a7c55ee0816fabeecdee6827b3ae6011003615105821ce3d6bd4075d21ba772a6da45557ca4cdd350b38aae09ea6d78de8e5daa1c358034c4c8665218e6b1bf0ff3c811cbfe21ea0eaa391f35cc29b1fb13967c'),
	('2027-01-05 09:29:25.158411+00', 3, 'encrypted', 'key of completed', 'charge', 'result', '\xe1a473938347ccbf83497a8b094fcf12490e5251558c3a4ad470d125de42e0167b0023930ef21d7a838bca6a23c6063bb438752117d36039c4c926774a083f4ab7c9fa9f9f896855c97176c9d9b16c0b252f6d635ac8a06ec74acf8663478d382094c453f20afcee2dff1a8ca3d7a2ba9278766382675eb5e00946b5fdc6cbd4b193bbc48d4c2dd737ecfeb788a6881336ee280ca751ffa35fb31e00afa2d83bc86f65d84990f3eb49295a9a223a68fb43dab1db24da38c0ad1a9c6b1becdb70e4e188a0c4fb0da3ce27ff360a46d1f8430f47ca2c1a93c43fb444aa87b879d545b615c9d3c80ec71c6c5970b498e182c503aa62a8e506c094fd2020019ffc45a86fd49dafd885e11701d498c9394f653df23c0892fe8f8bb10e45eb1799a056ff422583ba3f6e0957d1a80ec3c0078815508e575224951ae969'),
	('2027-01-05 09:29:25.158447+00', 3, 'encrypted', 'key of completed', 'settled', 'transaction', '\xe1a4739383facd5eb88dfb711869a29f9604528ac63ac61d71cc2c96ed0c7b3f22c8bc68a3df3f92aa3e4a31c1c5965acd8cf2f33ca67d6ad0423fe3a4d02aab528a45b331618b5f376ea452dd66dd4a2c24ca2460d337453ce2140915d14c9173e0ca768e7ea6691913ded1e14456e128409215edab7988041c267ecde5307f60cccd388e10799a46730c49e0bcd65d8a6a48cfe9f19a1f7c606c9215a7d0ea39a5cf48565a590e167ec288e2fa401002773d8e47531399795defa4056cd510d44ee5876213f601c11b140629d2f6e3785c213b6e35655d475a17c817521706c274a057c038ef6cd308032ab935b0e2ff8cec82865fd50f71388ad20eb3be16d03e4660eb13a124a9bb334a86727801e2fd1dd178da01d838303680e82d31cfc054862f5e0320bdf1015ffec6fa9b2851e48871e5b47c4ca06d'),
	('2027-01-05 09:29:25.177059+00', 1, 'encrypted', 'key of completed with a decline', 'created', 'transaction', '\xe1a47393834c069f7125e4b54bc73e9608ee89d65782e51024e48b4eb2d061e20c1cd8fb1a96389b49f1c06e702c6709798d4dac941b3bad01a56559b5e8461a798ec3e603d06667d738f451563d8751a99fd4661223001e9533c33136fc0d220dc1b79e70fd55df3971460d1b1610cb3ff8c9ffae15bdcf0b31fbf47bee1082f8afe3d2a6de7b499372dca38cd92d5d30f52b1a5d5ff7d6dbd848986e1562ce1f9dbc6022817625e23b399b8ca10620fffd329b1e62587dae050097187af9fcc561ac76a02238ee8396968acb5d51ae67d54248b48c4d1e7a16b0413350eacaf8134ecdd9d383a93935a135cb3771bc9c42c2c90f63e9a209487f687e65232912be6e8ce0299a98e9ed8125276274d1daa766d14b828625b7ea5637d5c06789c8cba887ddfb1bd45901c41f74ba7ac10eb5d9896ddcf9c4dc22'),
	('2027-01-05 09:29:25.233784+00', 3, 'encrypted', 'key of completed with a decline', 'reserved', 'outcome', '\xe1a4739383a0ed4a190fac80dcbb802a9e90abde126eef11413a8d4e837cabdabdd98a9c60bdd3d844bfe82770bdb39e19aadcbcc0a7bb545f79e38369a77496ee02403e0cc035a7d82636c9d6'),
	('2027-01-05 09:29:25.263197+00', 1, 'encrypted', 'key of timed out', '', 'outcome', '\xe1a473938396ab839fbb80568f352c51e45ad869265cc710c42a01e4f2b5288e32aab1140d19fe0827e365bb1d84f5f606cfc1dc06f4dd8fcdbc6be9ef8a3428abcc70'),
	('2027-01-05 09:29:25.50519+00', 1, 'plain', 'key of call unknown', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.508891+00', 1, 'plain', 'key of call unknown', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.510399+00', 1, 'plain', 'key of call unknown', 'charge', 'sent', '\x017b226b6579223a2233616161323034302d663831322d343836622d386137652d353930383065633631323638222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:29:25.538375+00', 1, 'plain', 'key of call recorded', 'charge', 'sent', '\x017b226b6579223a2232356264616633642d653534372d343263382d613333612d363434366137663338346237222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:29:25.528351+00', 1, 'plain', 'key of call recorded', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.534232+00', 1, 'plain', 'key of call recorded', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.57325+00', 1, 'plain', 'key of call to inquire', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.58152+00', 1, 'plain', 'key of call to inquire', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.61466+00', 1, 'plain', 'key of without an entry', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.618911+00', 1, 'plain', 'key of without an entry', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:29:25.646324+00', 1, 'plain', 'key of parked', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:29:25.657056+00', 1, 'plain', 'key of parked', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:29:25.789765+00', 1, 'plain', 'key of call never made', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:29:25.817634+00', 1, 'plain', 'key of call never made', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.929935+00', 1, 'plain', 'key of running a call', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.937098+00', 1, 'plain', 'key of running a call', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.546834+00', 1, 'plain', 'key of call recorded', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:29:25.585427+00', 1, 'plain', 'key of call to inquire', 'charge', 'sent', '\x017b226b6579223a2231313862366432362d333666322d343236392d383837632d303534616635626138316538222c2274696d656f75744d73223a36303030302c22696e717569726573223a747275657d'),
	('2027-01-05 09:29:25.62323+00', 1, 'plain', 'key of without an entry', 'charge', 'sent', '\x017b226b6579223a2233386437383035382d333334612d346439322d613664632d316634343535313930396432222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 03:29:25.694299+00', 1, 'plain', 'key of parked', 'charge', 'sent', '\x017b226b6579223a2237396438393132352d323636312d343734342d393764302d373163643433343834646266222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 03:29:25.821618+00', 1, 'plain', 'key of call never made', 'charge', 'sent', '\x017b226b6579223a2266656566353662662d323062312d346632652d623561652d346135666134393533366332222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:29:25.885098+00', 2, 'plain', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 09:29:25.943793+00', 1, 'plain', 'key of running a call', 'charge', 'sent', '\x017b226b6579223a2231323635323438632d646139332d346631612d396435322d653437623462626231336238222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:29:26.032496+00', 1, 'encrypted', 'key of call unknown', 'created', 'transaction', '\xe1a47393838614299025e4a8494eaca4e7053dca8413ecc82a5e91cad7c352bab70130486d1b9ca7d81aa176e3c8d2b7af64e96b03db8913f50823f52c4a20dc66fa5aae3966257a2c223239197b5ab4c6fce2477a1f70958a13ad2ceb1ca5634dbc820d1f8c5f17f1315e115e1c87536308749edfc32079f4ecd48c831c862dbefc35363b243e60b5a5f093de010ce91e24ac4b9aefcf0e0822e4884f6f26fcfe72ae4bfdb8501a827e47a2d8cc94f67078b439f685b43f821e914c4eb0f71de4dc2490c76b449ed513bc3adc2e9462034896a1d9c34d78f4dbbb1d1c2bc6492469640cae34989989b6e6a1f69d7a2468a760c4e0dfb3c56e5c88504d9ee66e20705de0ca9c9481a3181f0ee5d275db5436059f41ffd571c2dc8cb4e218875f636a429e4a53d1474810534eb8d691670627118973372f9dad28'),
	('2027-01-05 09:29:26.042987+00', 1, 'encrypted', 'key of call unknown', 'reserved', 'transaction', '\xe1a4739383d84ba057f73c34341612283a2179035fbf323ee809eb92aa1661e5ad14fa5ab0b7681e340a631f09fd80833f9943406371972ae2c113a00f52093efac328946b283d1425cc044324f815cc5ee88abec93546a2096862915f984777842ff1ce48db26a8dd1bd4152e2bfd025563d027cd0faa249268afc0473894a2a3271da3fbe787cbc559978f2151f3483502084dce5a6a1207eea6f091e3ba28a80d3830fad258aa40c921e4084e59afd820006e634d72ea7cd13d5173d3dbf79588b495a6f762554d7262c973bee854d989419b28f19d9a307bcb80a5ac9c3db360738d34eac4e43c76d5df56b998b978562e7aa75a3529bf63f7fadd83c7a8af43d66efa64a186e945fa2c5244dfa523610026e89bf3c30b3c9dad1f7307094d252a60ef19e3e22f98134d1c0fa9a2c808cefe5a29764ea51e'),
	('2027-01-05 09:29:26.048625+00', 1, 'encrypted', 'key of call unknown', 'charge', 'sent', '\xe1a47393831abed73b74f4130f2b39e9384510d546f9e8668793077019a84c84bda03cf59b8dd87c66afd8219b70ff7d71c2abf28ca388c3a91ad94602bb5e0ee857c44ae503bedbded80e112a2918cf7dda41c9f1a2271a110394a2a39df7f64c86'),
	('2027-01-05 09:29:26.093381+00', 1, 'encrypted', 'key of call recorded', 'created', 'transaction', '\xe1a47393836628a65ae875361a60ead76b7696b83b4c33692cf699bb66a3228bfb664080158ac4a0d0282cf20a4c5bd36aa0eea1aba0a00238c5842e9343c5e8da8f9fcdf37cdd0213ead9ac292183aec0cd9d541fcfd0b28161b7f92bc8d83131b2597e6079f9479dc78598527cd9a666e515d14c6c514228ee18b1479886ca238dab8c3ae0c0f363a1a1e170ee70dd4e6103133f412a9c367ff70a3dbde3a541d847a8a5632c5305c35012f9c2683c118598477692a06391fb59da1c1da8088ca42811dfe09b4ae383f3b5b4fc2577009ecec7da66f34b86fae5d4bf3e2026320ec8ff03f78d0f63f2e964b793e454d1794b3b10661f4e8f29205a22820b0fda7684335d5dfd7c0fc6844f4d2e05cd0b719ef78d337522e1ca4a626b0abad982d93c4c5269b6a26c9ac57f97854ebebd3a2c2c76facc04bb5c'),
	('2027-01-05 09:29:26.106323+00', 1, 'encrypted', 'key of call recorded', 'reserved', 'transaction', '\xe1a47393837a35d5d136aaa525e26c8c52022a2b94fb9ae2476910895608ddce9047d38ff0666171dbe974a4596cedb84536922a2502421acb137d26d0442262391e7943de296cb59ce627f6d2586f050c4ff31cf6589dc3a7fbc85c1852dc97be5c8f567870d27a76e907374de92186fbb610bff586d664e8bf521b470bdcb15fe48204778a306996edbfa98d36c9299a6fc0df67e9434a767712afa0c8cba58641750ba06115a26dcf3d401a4b75030781613aaf1f6856e8425e35bb64a2acc119d869d99cf0477658df12f0f7e6da0856807bad328ff66b3fff84ba9e3c5df578e554c26ff2c828e375911a3eb42f72795f5eaeb3327e3483b94f17538bcbaf41a6333c54773e51ab37daf03f3bba96a21e18aed51e7867be6bb43e3eb8c415912ca6277d5e128ae4b24b74149a3ea952e1a04e51aa751d8f'),
	('2027-01-05 09:29:26.111877+00', 1, 'encrypted', 'key of call recorded', 'charge', 'sent', '\xe1a47393838b321b19d86608d6ef2d6b7dd356ba1d41d8f213976cced4420495f657ea4e8ffd6db067befccf76be4ec63e5d058ce7be0d7f358324cc3b4b920f7d1c463e8daf04b88cf1359a6c4c54d056aa08183043784f64558af64e91f9bcc898'),
	('2027-01-05 09:29:26.131439+00', 1, 'encrypted', 'key of call recorded', 'charge', 'result', '\xe1a4739383ba2f0e3f48a32c2dbc46479c6d6833cd68e59896d71e7a04806be95b379ee89a10d552b1b48749c3f50bbac2f8772de091d15bddda3f8dc84de3ebb95d0b39bbc97d95caceab978cc5db21a4f299a764ca14a05dbdab70da3943af1a81bad34ee5fe703c266d206132e7f024497467079e15cd25c7aa4da58298217350b3dfeb4127cfaf7256626e4d5db746df4a5c60ff2f315ab3832bf81ef255bfdcffcdb26b7d437829abe18c6c54bc80508abc93bea1c2808b224662ad7348fdda3e9187afe383455d5846e3e2d6f52720bc8ff811268c4149146e542bc3659849fd4e9b66eae3f4bbefaff519fcfdd70940f47b23bafdf6b75acd5e7baf1eb04c357364121d773fb3df8e13cca6ffefec0bbc6786dfaaf8d21455d887741ddec2d575eeba2dad0cb8f055b9e0c8b13de9af71f59211daad27'),
	('2027-01-05 09:29:26.171726+00', 1, 'encrypted', 'key of call to inquire', 'created', 'transaction', '\xe1a4739383458ad6541ebb4bb49153d9915a209c84dce593d9a89602b0c03aa556cb762f3a512b905d42fd2fbd2054da6c9b155bc1acdf5c1633006264fc4186451fcd2ae1258a06b6fda02a7f230503d7769e29eb9b4c20bbd79b619d0f7e1c5ae4b8a2e52cf0086571ee2a9e30c010924d28dbc5a3f9085f5d4cddc62f707c74a05e610578daabf50b3c33439d3e73a1eed83a41b6e51f7f32a85a134fb0b1902960fb6251a4b420cbf7879a2ffb4eacd9e113a42e94aeca07633b62b94717227c5ed99528615dfd596830ec0e810b07d446cd95e2e504e0a76df811a0d2c3876567dc447f8ea99bd9fc8508139e706d02b75d5780654f2c3ff0731a07f2ec3f0cd41531b0bace46dc357fbee6454ed15bd7177f73c09c8c705ca919215493d76592e8cfa664ff944180a84d17df7f0cf5d87c5bfd7081ff6f'),
	('2027-01-05 09:29:26.185823+00', 1, 'encrypted', 'key of call to inquire', 'reserved', 'transaction', '\xe1a4739383414f1037ffb13a909298c8bc828852d75940b652a6bd3ebf1449e38584c80e60d691a79f0ac7d8aa96fc33bbde8406223709b84e8592b9f9fbf65ac3064890f37167a3cac3ff5fa7fd7577cf0a43328ff691edab47fc94f7044cbdabae1cab3f7ff946e5786c6b2e0a7af51f232d6e167d0e8ca4d69aeb15d6143ab35441008677cb7c98376c41387937dc142b9f213184389bfa215ddc223eac076e1b354b95250d0fd5d2db06babc4fbc9f079258f4c47ff1f30f21b45c4e3a0fbf539ce03556faba2a34b982ee8b0e2739106d144341e84d45f675565049fd1874fbdca7999d9b8f1a1963c87ea6d406aafa78eff26739e5f07abf438c50ddbe30f39716d0bc517f671dec6d6cf89d3c5f8fab278f9d86747c7335a05ec1e05dfad34eef1cef0d8496af8d9decf98e2eed1bf762d8a6e27cc3c0'),
	('2027-01-05 09:29:26.189473+00', 1, 'encrypted', 'key of call to inquire', 'charge', 'sent', '\xe1a4739383284eb90a3d8436a31924897df74a518ae194347271a20933ba5dcc0900135c44cded0e1bc520e838d2698483f2c7c4eb88cd97cbb641762ef245fbeea8ed2adc95387c4403c47a21ca4bc21bd6f6c9b1d23278448f5791d058cfce5b1f5a25001ef31794924434e49517cc3f4c'),
	('2027-01-05 09:29:26.224071+00', 1, 'encrypted', 'key of without an entry', 'created', 'transaction', '\xe1a473938365843d3b04facae1651d9756f6c3cef9294257462ffbb30bf280cb5fdd43efb8d525cc5accddf4383868ca4d5c023f4aa04bfdba642ead61099d6027ad597e4f57d700de553247d345c51f7bb67306c17915ab2d0489eb9e7656c29adf106d55d3e8a789e119362acaea40877e7ccfb4316c74eba14223119a3f5ab352169fd0b4d0b92c72c3c77519b860c0afae98dec69fa3372f4f11390ade2c3f66cad48dc11dba578da5edefee34c2174a5505dd0a9358bfe123ac6cf17498a960fd6ad0d30f23fe8e9555045fa50e13dde4f6bb1dfc72044242a5be47bcd783935b6e9cb75c0ed8ad037b301d7332dda784ae0518cc82c704656931e6bf89cef3ad74bbda0dad0b6b98a651361dbc868309508b541995ea640a13e43df7ae7d439fa812931a37735e9b4e83358400a6d535ab9067e08ed459'),
	('2027-01-05 09:29:26.234355+00', 1, 'encrypted', 'key of without an entry', 'reserved', 'transaction', '\xe1a4739383766acbf9547ebb30661210c486b812a71301c2f7cd0520840298b45c40b313bb4587d3e673081b18d3ab9c14fb59a48224f9f30a084637a8897c929e4e90488f54d32ef95c7e61b16f2c3cbc4bf60d4dd7443736a9cd7076c7c907d65ba0de13914812742a4b870a24e4cd2108b775374cae6b8f8f2b0b2f3b682405e6895a7a6e08740d40e6b6c48ec3256784a05a9aab0d3bdaf6a67b3dccf8f131df6eec5e0613840147a4d4fc987f87b82a4371a1379a1ece627f5e3acd92d0f4406e4707d4da14da6afd01635739d9e46626f48ff87ae848890bcfd9c0d98940abf6085901b4d74587b81f81972f6a9aeda127e56ce7232ae512641a2fb9adcadcb6a587c5ed8793d99e00b0bf99fe742a2ae993d569f59b99cb885c1495a0e8854c299f707d5f00f50a5378bf395483c6380046792a7c9a52'),
	('2027-01-05 09:29:26.239956+00', 1, 'encrypted', 'key of without an entry', 'charge', 'sent', '\xe1a47393837abb0120d3cf6739bc0d5790e431630198acfae6be8fd085f086c14a8d3628290b36ecbd29ac0dd528b1aaa3879a020e8b4cd7c8fbab6c2f5f39cbefc1009dca3140dcf282a13ce42f10134c48becb2effbffe97ad850ee1573f68a7e9'),
	('2027-01-05 03:29:26.306352+00', 1, 'encrypted', 'key of parked', 'charge', 'sent', '\xe1a47393833f6a0be67bca563397e358e8241b87440ab309d2952c4f6f355434c148f8df85b5105df6628e3fd084b088c92babe34f42f8b6dfe17ee806d694e8988aecafe4c8ee9785766b21a7aa4f2f23947ad178c08134e96619f822deb94d5fab'),
	('2027-01-05 03:29:26.282584+00', 1, 'encrypted', 'key of parked', 'created', 'transaction', '\xe1a4739383d5cda7bb34b38537d543415cf282dc90461a74956d50319eb94b60377f8ac8b16ce3103264f73e2a3763ba3323172641921cbee36d9212741a6e683182ac4021be49bf66ec5373ef6075dc348a30df04f4c8e395e5bc7a201337289d8036ae6a772cdec8008da2269010c6b75af21deb6e67ec3595d15df5c5039accb6af33dc941820b2dba3862166e0b7704110a3af5b062d8a983a0b6105a0e7d714aebd835cb3720bf9a5d9365160deb435eb8c3d430afa6818ac19c477d619fa119c913dd387d4ca3b0a39209b0190710b81cfbb98a77a03e61e86aea241f77a9409f2786a44fad57090c86688ebe6512272cd62f6c685cb3898ba07065725ba18467dea0e34055996cefebd9165504a0b9fb54ba5bdcae5f85c24ea3e4a9911ef6695e636b298d6ca2769761df3f6781868e5a2213abf6d77'),
	('2027-01-05 03:29:26.294392+00', 1, 'encrypted', 'key of parked', 'reserved', 'transaction', '\xe1a47393836ef5b49b439af241cac96235fc68809da70a48c9d3d893692d14623f0719b36ea95ecc36df94df21308938472bab851074d7570cc51e1769d5d5509758a8090de8a755e08d9ac2e189d4d86893a444127065d0778c0b0a6d98f274dbe0b94bfa2b39af9f6a79bded9128f577a9a842ab1ba4bd0bc8aa2aaa642192bde66fc77eec3ba9354643059b973b145768e661e3ac4d2e3b2cc96a043c8b69a4e04f0bc208391370e26ade747bc6a33588f86abe750a42f4feeab3859c385725e7e4d0d2a85e856d04359ed759105bab534d305950848d1dd73bac9e25b3545632170806b7c1eb968e44ad51ded08e33ba51b890d48aa18e837e56a803e3072d1ca024292606802ac9342f0614a151e3815247c88c11a5323028113ddf22009b26eedbab49e601a9a15c279c5b8dc48bc3392d234b6b726f14'),
	('2027-01-05 03:29:26.405715+00', 1, 'encrypted', 'key of call never made', 'charge', 'sent', '\xe1a4739383e6328c4e5ceb0aae0a3ddb800b8450c1b5f48f40010c6875118a73464dc4f71036adbb39039f9fa3396f14bf37161f9e06d36386330ae66d268cf74263a76808d2424d1622c7db03ff39bd7b3e71406b63d762eadd8bc8df9ba54f0f90'),
	('2027-01-05 03:29:26.391746+00', 1, 'encrypted', 'key of call never made', 'created', 'transaction', '\xe1a4739383d7324f226f7ac78bce94a092c86021b88e6b4375acb2c346c77c167b9367aec9885eb60a643fbce34c36cd227d244fce8ddc806edb2a825811882efdd3b2c801f1e0a8bcd4ce6d97eaeffd9bac9d4bc0308bbc3e892201ba42fdd697109e81059e406890288320d5e5b1a50ca595c38c86097ebfc0fd2660a207ebb05519f9463d8df2683f640b82000ef22d4cfd8dcadc8e40c7632bd7f4683e52428f246a97e802622b965eb4ed8766f04576c0069fb41615408126e955a4cb75d0240f3db1b478e560e09ab9fb8f6f1ddbba66f5cbbdc667b63db8b267baddc4f1bf36fc64fb55cc825e0d33fefe17c077b111964d84dd62eea37ece1ee95571cae09f01d281fe3947bf791a99f0f480454264fe0efd0d7a92737e5da05c948dc4660ade3f1ad12664711d661cda4f7e3a6a1ab88a482bb6f176'),
	('2027-01-05 03:29:26.402536+00', 1, 'encrypted', 'key of call never made', 'reserved', 'transaction', '\xe1a473938344eae760898d99e579c22fbd9c547a7272d0930b5ae6861a86e2f1fa834b347f8b824a78649985940c98463ea7aed6a5cd88843980907b8cd368298e0805489d470579481d28a8683e8fc17b03e53ca54202ee9b7c5c22c9ab451380bbd5812358c7cb40308a6a38888eba9440600f8bb7c16049ad2b22d819d911ea77f34f6189e50cad022ba57ffa92e968acd9bc2d25e9b2df1203d0f3dded267b158f925a0ec833e4d60c55b4d16655b28706dc22fa4704b8c46ec5c3f0dbfd1fb70a78473e39f4f9f390ab2caa489ed195ee6024eedd98428020cbea0d225f81dcd9a55b5774c42ab3da30c7746d6be370d14675f9aa13aa6f9ee08d15c23d81da50b55aa27e9333709c120a0af5a106129a31c6c9a5221e7751a3509342155b01c7a25ef47685d3dafbf08f8e1766f8e1bb8dea2716939461'),
	('2027-01-05 09:29:26.452481+00', 2, 'encrypted', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 09:29:26.481492+00', 1, 'encrypted', 'key of running a call', 'created', 'transaction', '\xe1a47393839ba950ee7418fdc93ade716d4ff1593b77c2fff50a694ff9450fd1a1a86ff74c3a5f7d1a38f2aab6de31b5a5c04c16007b7cc1cd45decd1e9dcb6959d128c7f70f46ce91be8f081d30778d972d3f74191b0be94d7918725569819dd90e232670530d81ba92976a1c925dd070a86a5c57fdd8b4e9653a7d8f94585ade4996422b9f859a84c212e794f95e375d76b55d6a9a63bcca7679e6200bdf55cf518f2309b27887303da95c7acd50f926b8de7b20fe5de56d17bcc61c3166f71bb242de8b3d51d60650f7b53e4d20c2a2cdc55c741877caab9f2ae6159ecd3980e2d08c117435fd17e4697fbbe26a9b516ad3d14f3dde0f4792d382438d8fbb8117444ca79677cd169db3f14a5d79d5819eab24a8aaa561ed4c16859564d1a19461926fc10d33aa2ccc996c623310d9f50f887e94df382d320b'),
	('2027-01-05 09:29:26.493074+00', 1, 'encrypted', 'key of running a call', 'reserved', 'transaction', '\xe1a4739383c0e246f6f28a4192d04fe6376af23a356eda0928a5f94ebfbbbfab8ff0acaaececd38ffef39d43c971d96a12380434eb41d91bc2c2170c0504b9667816ea2f0999704a2b54c83b3d01460e878434548364bebeb82eff9326fc30a24a9bb817d07fbf8dad140358dcccba9dd9efb0a240081201879e5c1979446dd9dababc5443b60ef4f5510713fc66ced428f83d7cfbba1eacbc06caf2bc4064e84b71c756959b1fd89a6cf0a6a2b905c38469b6b6cd263d6f9fc2e85a8c75400942ead829896e00e73dd5a4530c33f5cc55c0eb2958e2a2689957b492c8cc3e532cdb3d5b0080bcb49ae082f587063ab03d19a568e027fc89fc7078800707983a52c068165497ba5ef48d50740467adde393c2048919582127db0d32d9a6d15fa84d84b851963240ce738dd97a6f8e0e06f213c2657d71f34845b'),
	('2027-01-05 09:29:26.497494+00', 1, 'encrypted', 'key of running a call', 'charge', 'sent', '\xe1a4739383832c51671bac010e2b9b28b7c0d49e86dbbb081b32222a3656aa4d312d9406127f03e15ecba798efd37dabdf0a462e9b6c832988e1354d4d9b6339947e9efe68284503cd2d4e05a7e41530c3c91d8947b1ae46dc42aa108b58fbb55f74');

INSERT INTO public.idempotency_renewals (owner, lease_until) VALUES
	('3fb71148-0f83-4357-bf41-6dc9facfe66c', '2027-01-05 09:29:29.910984+00');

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
