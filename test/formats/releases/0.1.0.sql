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
    IF in_transaction AND current_setting('transaction_isolation') = 'serializable' THEN
      -- A lookup would take a predicate lock on the index page, and conflict with unrelated keys
      -- there. ON CONFLICT finds the row without one. A row that it inserts has no lease.
      INSERT INTO "public".idempotency_keys AS k
        (scope, key, fingerprint, owner, attempts, state, created_at)
      VALUES (scopes[i], keys[i], '', owners[i], 0, 'open', now())
      ON CONFLICT (scope, key) DO UPDATE SET attempts = k.attempts WHERE k.owner = owners[i]
      RETURNING ctid AS place, open_since, lease_until INTO held;
      IF held.lease_until IS NULL THEN RAISE 'The lease is lost' USING ERRCODE = 'PO001'; END IF;
    ELSE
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
	('2027-01-05 09:38:15.179678+00');

INSERT INTO public.idempotency_inbox (expires_at, consumer, scope, id) VALUES
	('2027-02-09 09:38:13.620899+00', 'webhooks', 'plain', 'event'),
	('2027-02-09 09:38:13.651115+00', 'webhooks', 'encrypted', 'event');

INSERT INTO public.idempotency_keys (created_at, expires_at, lease_until, open_since, resume_at, retention_ms, owner, attempts, scope, key, state, fingerprint, entry, arguments, last_error, answer) VALUES
	('2027-01-05 09:38:12.265442+00', '2027-01-08 09:42:31.465442+00', NULL, NULL, NULL, NULL, 'a8e5a6c3-a809-42ce-8b9f-54988d514c31', 1, 'plain', 'key of erased', 'completed', '\x88a4f416719b697d3064b772eb3c69e7571428cb48b66ec7004d4aa6c92801c2', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:38:12.35522+00', '2027-01-08 09:42:31.55522+00', NULL, NULL, NULL, NULL, 'cf75ddaa-7f1b-4dbe-9ea6-3553c8e936e2', 1, 'plain', 'key of answered', 'completed', '\x3205184c8cbe93b1cba9d1f3149e4c59d1079f72e30586a6a624e2e795507470', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 09:38:12.395753+00', '2027-01-08 09:42:31.595753+00', NULL, NULL, NULL, NULL, '0d983917-7b26-40fe-b98a-654cb923ebc2', 1, 'plain', 'key of answered with headers', 'completed', '\x579041638cb706002619917f57e6e57d6e8ee00d7c4dcdc8387e6c64166dffe7', NULL, NULL, NULL, '\x0200c90000002e7b2265746167223a22572f5c22362d3639554879426b6c377a55614b342f367157564d4f6761666a57675c22227d5a6fc3ab3b31'),
	('2027-01-05 09:38:12.433271+00', '2027-01-08 09:42:31.633271+00', NULL, NULL, NULL, NULL, 'b3b2d581-8e43-44c7-a496-81664f62c581', 1, 'plain', 'key of declined', 'completed', '\x3fcb69e9d6973babbbb62f43b1b06c7d9b150f64a13720866ce14d27a2d1f2a2', NULL, NULL, NULL, '\x0301920000002f7b2265746167223a22572f5c2231312d446264574d73773573676e6d6b57714f37615054797437373866305c22227d7b226465636c696e6564223a747275657d'),
	('2027-01-05 09:38:12.467077+00', '2027-01-08 09:42:31.667077+00', NULL, NULL, NULL, NULL, 'b2a6cba2-b775-4dd3-bbcc-d9d71834f7f6', 1, 'plain', 'key of too large', 'completed', '\xe14317cb40d7bbeff4a38ed87899233f861e6e2a003c3ba0e460568acbcd80a8', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:38:12.505556+00', '2027-01-05 09:39:12.565556+00', NULL, NULL, NULL, NULL, 'eb3250d7-6eb3-4a6e-b10f-7964924947a6', 1, 'plain', 'key of expired', 'completed', '\x4ab8ec1fda9390b534e5a5bb3eab299bdcb2fbc57ec3a9e9b106f4be0a5b4619', NULL, NULL, NULL, '\x0300c90000002e7b2265746167223a22572f5c22642d63527a6a5a4e6c5051476e4950384d4a384b5a53786246706372775c22227d7b2279656172223a323032367d'),
	('2027-01-05 09:38:13.030884+00', '2027-01-08 09:42:32.230884+00', NULL, NULL, NULL, NULL, '48c9ab7c-cf42-4375-ad43-1af5374c4ca5', 1, 'encrypted', 'key of declined', 'completed', '\xaeae6becbb0de228fc2d8dd4a814f5d7b787a7ad1e8e0ce84f8198c836bc8cf3', NULL, NULL, NULL, '\xe1a473938369ea65c6f45128c191e33efc07e2149ff1cd4c12053d6a8d7263d98affbb69b10a8b10349ad7206fb9e464cec0857308857857d1f02d7ab2c7be04be7cfe3d6e9b258f31a0bb9a055d09f8642403a82492a528bc2208c398c10ad40e955341f2201c9a'),
	('2027-01-05 09:38:12.543739+00', '2027-01-08 09:38:12.638087+00', NULL, NULL, NULL, NULL, '9dadfb6a-62bf-48e7-bc62-2039ff487f7d', 2, 'plain', 'key of closed', 'completed', '\x28a871a72fe4b57ac5dd27aa7cf283a3c843ee66a08199e4b995b8cfc1f3d9ec', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:38:12.652449+00', '2027-01-08 09:38:12.761018+00', NULL, '2027-01-05 09:38:12.660629+00', NULL, 259200000, 'f15b853b-88b1-45a3-89ec-db8924de3253', 3, 'plain', 'key of completed', 'completed', '\x4f076a79914c823cd8f69e295e5528e448157e1336fcfa936644c4e9bc2e576c', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c65746564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:38:13.064618+00', '2027-01-08 09:42:32.264618+00', NULL, NULL, NULL, NULL, '6c1aed06-93f7-4f4b-8d76-29cd13c0d62d', 1, 'encrypted', 'key of too large', 'completed', '\xdaf1edc556a8a6fde53dfdb138ba02e1f116af2c3842c202523a2d584facfe01', NULL, NULL, NULL, '\xe1a47393836178ae05897f2bba3de8e7520a572529a7a752d6ea2836981d2e1be93a'),
	('2027-01-05 09:38:12.771006+00', '2027-01-08 09:38:12.827086+00', NULL, '2027-01-05 09:38:12.775429+00', NULL, 259200000, '5ae47165-8799-4743-8852-c25b95febc16', 3, 'plain', 'key of completed with a decline', 'completed', '\xd85556cce2cfba198d21b2f39d8e2f1fb907d32638e0997207cf02feca73cac6', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a22636f6d706c6574656420776974682061206465636c696e65227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:38:12.839538+00', '2027-01-08 09:38:12.868478+00', NULL, '2027-01-05 09:38:12.84945+00', NULL, 259200000, 'c17636ac-fda9-46da-b763-ebe90ee65733', 1, 'plain', 'key of timed out', 'completed', '\x1dc073de8ee1045d7506aec50a0193304a63a767c173bb12d43f3a729af3b485', NULL, NULL, NULL, NULL),
	('2027-01-05 09:38:12.884095+00', '2027-01-08 09:42:32.084095+00', NULL, NULL, NULL, NULL, '1cfd3d73-54d3-4103-aa68-402cd9b56b0d', 1, 'plain', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b2276616c7565223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d'),
	('2027-01-05 09:38:12.909015+00', '2027-01-08 09:42:32.109015+00', NULL, NULL, NULL, NULL, 'dcd0935d-6b56-426e-afab-2b71c1ce9a2f', 1, 'plain', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\x01017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 09:38:12.940064+00', '2027-01-08 09:42:32.140064+00', NULL, NULL, NULL, NULL, 'a425e1a2-e972-4ec1-ac3d-c887ce9675e3', 1, 'encrypted', 'key of erased', 'completed', '\x18440bb232517afc69b8711a1e17cd57f9b14dea049c740e459ca3bb09c0496a', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:38:12.990047+00', '2027-01-08 09:42:32.190047+00', NULL, NULL, NULL, NULL, '8bf4eaeb-29fb-4c4d-9394-cc6961c3cf54', 1, 'encrypted', 'key of answered', 'completed', '\xcd587e20574f35849ed9b8ac98988609ca3a8b2a0cce966263dfb079934bbb62', NULL, NULL, NULL, '\xe1a47393838446bf7a5f8cc6572283d55499e71238bb8e70029d87693a5dd4faa6252ac82c7647fb74667bfa7c697f72b1dbf30cc358c861467436eb29fe973a680befddbd2f835db87c23285b7c91f47f80b609ac121b7acc5fe489cb1aafda1af99a'),
	('2027-01-05 09:38:13.011678+00', '2027-01-08 09:42:32.211678+00', NULL, NULL, NULL, NULL, '1c0589ba-5499-48c0-86c4-43fa093852e8', 1, 'encrypted', 'key of answered with headers', 'completed', '\x12c1861c77bc96f73e2d85ef870a4e99f06b5a83b6a1fc83b602180fb9958f42', NULL, NULL, NULL, '\xe1a47393833f9ccd7e9f064373ec71ca368da199f9d0502b31df9970ba7e394c629ec4a9206924a702605ec6b384822bd675a99885720b7ef630d5f265603be005362cab5081dc47583be2642fa29d89a51f31c98ff0fb7f5f8ce729'),
	('2027-01-05 09:38:13.096999+00', '2027-01-05 09:39:13.156999+00', NULL, NULL, NULL, NULL, '76e7587e-b3a2-48f2-a045-9650361f76ae', 1, 'encrypted', 'key of expired', 'completed', '\x6094f6c7b00946e38ce6f918e62da5d0ec03462e01934a23f4d6005c84d1262c', NULL, NULL, NULL, '\xe1a473938336dc0aadaa212275ace5d6aa7f4b1a64393fb08688f13dec922cd5dea94b311685f0b639efb4a759b02b51f36e3ed1e765bc48154cc22e400fd74f68268f2bbcfe954814a9b615040a138368a19190c758f85ee329ea38f54e5c39d14473'),
	('2027-01-05 09:38:13.120489+00', '2027-01-08 09:38:13.186068+00', NULL, NULL, NULL, NULL, '9cb1cd47-c119-4cd8-81ee-f74b13eccd58', 2, 'encrypted', 'key of closed', 'completed', '\x2ccef250c079475b01407041ee0d70ff70f74376b1c212bb731e7c35424fd98d', NULL, NULL, NULL, '\x00'),
	('2027-01-05 09:38:13.274743+00', '2027-01-08 09:38:13.350774+00', NULL, '2027-01-05 09:38:13.282308+00', NULL, 259200000, 'e416b4e0-3ab4-4c29-af6e-983cbadc8d54', 3, 'encrypted', 'key of completed with a decline', 'completed', '\x19c3418992d458b1efe3600354addd8d64dd9375bdbf0816798556e4431e9026', 'pay', '\xe1a47393834422a42df359d5c28dc744c66a840937c00e6451dc2f5a4cf059e9805d9ce65d6066c69ea4b056870fe9f8723cf81fe8335b1f5d3c7f125faeaf85570ec7abfdf83484b787439509cc13293462ced3587758609da126966d16112a1dc4e992420b9d9a65d91a2d4b1fbdf42f1f679091d1996bccd113ff038abb7d56536ef7a9da9d3d99657ea667ce28f7c3198df0b8ef4137c980a457886abb51cfc4ef5f1b7025dc4b08', NULL, NULL),
	('2027-01-05 09:38:13.195435+00', '2027-01-08 09:38:13.270665+00', NULL, '2027-01-05 09:38:13.199847+00', NULL, 259200000, 'ef7bf74b-dbe8-418f-b76f-977f0dd679ec', 3, 'encrypted', 'key of completed', 'completed', '\x98feba4f8bb5df260872e23933dda3b22c79631e9441c325c7767459dcd48657', 'pay', '\xe1a4739383120eb075cf679aac7fc569c683eddc929e226bfb818fe3d36ebe10c9aaf0ace89771f7507217bda6528fd16e415d816740d97f6cad9a61b290b017ad1e509326330636d89825a34faff4c55b49903c416ed61f1688c8f67428aeef36086b28d180740be0b54712a835a0c44d887105a02e0287862c37ad6ea9bbd9333849947701569d765d5eab7fab53291bc64784ad9a812574cdbd', NULL, NULL),
	('2027-01-05 09:38:13.370815+00', '2027-01-08 09:38:13.393702+00', NULL, '2027-01-05 09:38:13.381715+00', NULL, 259200000, '16eb0eff-ba83-4c69-85e8-4da932506363', 1, 'encrypted', 'key of timed out', 'completed', '\x521e9bce36dd141dba94374f7d65d58d5f8e899eb5c00f6490f863c712f921db', NULL, NULL, NULL, NULL),
	('2027-01-05 09:38:13.457665+00', '2027-01-08 09:42:32.657665+00', NULL, NULL, NULL, NULL, 'd1fbd200-9c6f-4772-9be8-6033172bb3b5', 1, 'encrypted', 'job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a47393839a99084b1f9de89d51460253330329f901bb23288fe83f61c6a25f579b2f4eb0c6985f2c6f10a6ca6d13963171a8021a089a37959e35c4d13c34bcd801585c59cee805949bdadd94a4396bfee1a903c688aa600255aa15a01d361944e0b458e712a2cc8a33b871a90b7bc3b1cb43513f9ead50717bc72c158435882f7ecd5c3f1c65605cec1c0c01bde63418bc4234eaa47d5007ea4d9a9d172ab49bdc2ca7cb2416e2d7e68f1ca22b00c9f9dd69e3b17afa17ec9921210d46f7b9e9a99c0cd557a9728aee8851ff58e30e4b4ae378250ab6df0a90cd0f3279c3047e7010fcf48b8924adee2e90813372961bdc992f4a4a6f91e3f8d4028640e60a0e28e641c13850a41596371c057f51db3bfea35f4a24ae2e6efcbc7aaf0279492baa9a610eb0950e35136bf864cbf640264c4d94ba5e9aec88c30df3f5274368364cbebde0'),
	('2027-01-05 09:38:13.488741+00', '2027-01-08 09:42:32.688741+00', NULL, NULL, NULL, NULL, '4125ddba-b616-4b13-a49c-cf87ab83750b', 1, 'encrypted', 'declined job', 'completed', '\x0d7030c1ab67342a14d86f7d96bf30bd636e325490174b4763a3924fc656d41a', NULL, NULL, NULL, '\xe1a4739383ecbbe1b9cf40b4cc483b8b3a72917ff63f25ed69de8081f46ea6cd5c915e63d1a583def617d3823b324d884f25cb965cbbd6e71ae73391e148e1d563418bbea2efe0cc8e5984f7ceaf'),
	('2027-01-05 09:38:13.690115+00', '2027-01-08 09:42:32.890115+00', NULL, NULL, NULL, NULL, 'f869afb3-533e-49e3-a137-14f7bbd6e179', 1, 'plain', 'key of released', 'open', '\xd908a921e41858a40c421e5f2d71a80312de9e37d84839eb27296105d7211e07', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 09:38:13.70947+00', NULL, NULL, '2027-01-05 09:38:13.714952+00', '2027-01-05 09:38:14.927888+00', 259200000, '1caa5e6a-cedd-4640-8436-d92e3fbeaab3', 1, 'plain', 'key of call unknown', 'open', '\x0e4f3735314b1e0f749ba2ac0d9ec24ae44fd2493c55db5b3d997c0ef8191d5d', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20756e6b6e6f776e227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:13.758489+00', NULL, NULL, '2027-01-05 09:38:13.765299+00', '2027-01-05 09:38:15.076645+00', 259200000, '40822794-dc8a-4b9d-beb3-d0fc5160d4af', 1, 'plain', 'key of call recorded', 'open', '\xc0be68f59ae4e4f08328047e94906b6f765b0c619dcac76746bd5746f9942d8a', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c207265636f72646564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: socket hang up', NULL),
	('2027-01-05 09:38:13.844776+00', NULL, NULL, '2027-01-05 09:38:13.856426+00', '2027-01-05 09:38:14.892393+00', 259200000, '9bbed62d-ed4d-4fc0-988f-ef8d3506bacc', 1, 'plain', 'key of call to inquire', 'open', '\x8e2ff2dd1713546277adbf8b3055abeebb48689e92aae5984e3dc1d85772b798', 'pay', '\x017b2276616c756573223a5b7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c20746f20696e7175697265227d2c747275655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:13.888903+00', NULL, NULL, '2027-01-05 09:38:13.912447+00', '2027-01-05 09:39:13.937827+00', 259200000, '1a57eba7-6ad4-4547-8935-4a8fd957148b', 1, 'plain', 'key of without an entry', 'open', '\xb58febd4e4ed695b0d19ae014c2b2fc4ceb4594cbcb9c32b66b1418dc3019be2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:13.957316+00', NULL, NULL, '2027-01-05 09:38:13.968786+00', NULL, 259200000, '973c5e6e-d080-44a2-bc12-fb62fe5bb6c7', 2, 'plain', 'key of parked', 'parked', '\x69f2d62991f92770c93ea394a4dc1854759939ce49faeb325b84ddb2e1b22ce7', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a227061726b6564227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 09:38:14.07171+00', NULL, NULL, '2027-01-05 09:38:14.073394+00', '2027-01-05 09:38:14.125487+00', 259200000, 'f0064879-548a-46aa-a804-e4bd187061ef', 2, 'plain', 'key of call never made', 'open', '\x60f2f4424b34c2c429bd84db9aaa6a17aded4e665538eaa322cc6767ffeb8ea0', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2263616c6c206e65766572206d616465227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:14.136179+00', '2027-01-08 09:42:33.336179+00', '2027-01-05 09:38:17.136179+00', NULL, NULL, NULL, '0845fb22-06bb-45b2-814e-96c7fa3a6d99', 1, 'plain', 'key of running', 'open', '\x4875f758cbbd37c51a064a3835ed2caf78c4d5a7502d673d2188eb67a303a475', NULL, NULL, NULL, NULL),
	('2027-01-05 09:38:14.1469+00', NULL, '2027-01-05 09:38:44.1469+00', '2027-01-05 09:38:14.148912+00', '2027-01-05 09:38:45.3149+00', 259200000, 'd3affe33-2674-4cd1-93d9-ee454f1de496', 1, 'plain', 'key of running a call', 'open', '\xc3b30345ba857a0da31a0bedf1e9d0dd3950dce832ce69f1e67f0cc78053fd51', 'pay', '\x017b2276616c756573223a5b7b2224223a22636c617373222c226e616d65223a224f72646572222c2276223a7b2273636f7065223a22706c61696e222c226b6579223a2272756e6e696e6720612063616c6c227d7d2c66616c73655d2c2269736f6c6174696f6e223a7b2224223a22756e646566696e6564227d7d', NULL, NULL),
	('2027-01-05 09:38:14.189349+00', '2027-01-08 09:42:33.389349+00', NULL, NULL, NULL, NULL, 'd0910e1d-9838-48d1-a1f1-6e8075a8536a', 1, 'encrypted', 'key of released', 'open', '\x4bb9e7c6c4d6123784cc8f8d1f438dbb5daeba92631e9754547a95c59e4088d2', NULL, NULL, 'Error: socket hang up', NULL),
	('2027-01-05 09:38:14.230519+00', NULL, NULL, '2027-01-05 09:38:14.235889+00', '2027-01-05 09:38:15.490768+00', 259200000, '1b6ec6d6-6b8b-4c68-bc46-8ec9822f2985', 1, 'encrypted', 'key of call unknown', 'open', '\x9ed29f7a5e1c11c8719e58326ac08a12162ccdf698fa0a7b0ecc92b12161dbab', 'pay', '\xe1a47393839ada793316e7e2492358e7193933b883bb3c6defc845fe681b001a1adbf4a49193bfa10a538afbb514824c955e9467193f589a1670561b07a0aa5e05d0e0df1895aa76abb81877eab1d067fbcce2d7ec51a9120537df1690d62dad862ab408eb66df1eac94a5c971a5586862dcc7b5e3163cf3d35710a7c10390f9386755a70eccf7108d816c82ef5afa02aef11b4debf3d162ced9434bfa33', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:14.293393+00', NULL, NULL, '2027-01-05 09:38:14.296174+00', '2027-01-05 09:38:15.488983+00', 259200000, 'b438d187-145d-4715-99a9-e4f32c68030e', 1, 'encrypted', 'key of call recorded', 'open', '\xcb64d13ee81f8e00d2d3aeca5f50fb33e70aab133763aab07e70e645aeccf6ba', 'pay', '\xe1a4739383ebe0240fb7f2f9507bda5fc71759c1126aa303138406e9f81a969b024edcfb80a9465dfdbf8f20139a5bd2a9ccbd153e64b4fe42a9bda6d4d999394f3ed73d8430dc4e0a6e18bac42b154107a6710a911d0798f212937b7ebe1759bb31ef62e359af7a0ddbd9066dfa3f46a94023620d16411919b787cd754c5832adb01e6cdeea9feee366f0baaced0ee2d8b1d4424b289dbce73d7e581f44bd', 'Error: socket hang up', NULL),
	('2027-01-05 09:38:14.352551+00', NULL, NULL, '2027-01-05 09:38:14.356049+00', '2027-01-05 09:38:15.535007+00', 259200000, '176cc663-b4bd-4692-b70e-4adc39a52230', 1, 'encrypted', 'key of call to inquire', 'open', '\xbbb0f140cd438674221b539e7e76d37df10f3976681479e5e185898136ce92cd', 'pay', '\xe1a473938359fe2a686d6bb354a84a32540191c67e404c9778b45c3f7edc0ebd6931c46b0d31a84c8e16cb4fda146e3fe9b7c959bc34ae8a77f413b7311bbecc59c3464170e96d30f1e17015c88f93aa2c90f3a85b7c6eb9c58f38b02ecf1fd6445094245785727e0ee99b50d759a92ef57374b5132a62423fca945309dfcf', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:14.397678+00', NULL, NULL, '2027-01-05 09:38:14.402328+00', '2027-01-05 09:39:14.42173+00', 259200000, '8e975f2e-e528-4a69-b3b5-7b20c978fe77', 1, 'encrypted', 'key of without an entry', 'open', '\x840f6f54101b85a46920370e30ce75c31aec035ef3d687d01a000757e491e4b2', NULL, NULL, 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:14.515454+00', NULL, NULL, '2027-01-05 09:38:14.525092+00', '2027-01-05 09:38:14.564844+00', 259200000, 'a4d1136e-30c4-4193-9f03-20f58789e7b7', 2, 'encrypted', 'key of call never made', 'open', '\xfb733024983e7c4c1edbab153baf420d45b16c07afe0b7faa60dcc33bc083cb7', 'pay', '\xe1a4739383f61f5332975325892c2af3ffb2db014df40f1a1ea8f6d6984b6b918fd6ce389a22936e81f4b18b8d73d082265f283583da3bc406b7e4d25a05271bfc839b25c0aa91de9e8023f96dbe1532648218b597e3d7ea7c0bb40e9911e1acf4381ec043b883056312e70248212472fd26b2128874de8e9bd65b5648a707f2127a8add04973a6051f3cb91c62cf6fb4ee2c175342fe14d8321ef880ffc5cd2f7', 'Error: The outcome of the call "charge" is unknown. Error: socket hang up', NULL),
	('2027-01-05 09:38:14.433007+00', NULL, NULL, '2027-01-05 09:38:14.436871+00', NULL, 259200000, 'e9fffdf3-4e4c-44ba-8958-830b135b7758', 2, 'encrypted', 'key of parked', 'parked', '\x390c2049f5c91b618768db0cfcca94f9bd66cedd99894baee27ef3621fa43aef', 'pay', '\xe1a473938325e1a5d9f13b3882c5ce16158ee02d3ffd027802218e4c18b438d16de93d0653740f5f9dc505b045011d141812606fec842d06a28da1cea377f774b89d0af7700db35881dce8ca2e1589627299d1a0a0eaf5ccf4904670ba825a89d362b70110fa2478e39b8751e8c77fc1a6192c14263833e2d1001c5473acae9adafbdb8a7de5115d816e27065a01304178e4c4b844c1a8a7', 'IdempotencyUsageError: Phase "charge" was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.', NULL),
	('2027-01-05 09:38:14.57682+00', '2027-01-08 09:42:33.77682+00', '2027-01-05 09:38:17.57682+00', NULL, NULL, NULL, '1a35dc78-461b-4a36-8371-090c13d6fe56', 1, 'encrypted', 'key of running', 'open', '\x7ca4509f8c42de9b75e9f0a00990223b504291716f155beaf2e92b44e3782271', NULL, NULL, NULL, NULL),
	('2027-01-05 09:38:14.589316+00', NULL, '2027-01-05 09:38:44.589316+00', '2027-01-05 09:38:14.593295+00', '2027-01-05 09:38:45.954316+00', 259200000, 'eb2c5471-d3ed-4f83-9289-2b4ff23432b6', 1, 'encrypted', 'key of running a call', 'open', '\x1f72098e2a668aa89e4da843a7f5aa8fbf397668fbaf2601af5e56817b5b72d7', 'pay', '\xe1a4739383998e63e5e2a9e7c89623bb79eb3f8e3717e7452ffdee0b7da43bc629eb749df82ee03e3fc9e0dc3f3b3bce2aaec8d096b3793452791268c37fff28bac27d18e537fb329da13ee7409ae0a11dee8467409e9a9163fa9b3c746144e4f573af4b69ddd654a00e5062856c851b17773a7df55c0f4e802344124b620f14e4f63aa0256ce6b66d34b5594377265d169af124bdba656f569798256a5fe98c', NULL, NULL);

INSERT INTO public.idempotency_migrations (version, applied_at) VALUES
	(1, '2027-01-05 09:38:11.98674+00'),
	(2, '2027-01-05 09:38:11.98674+00');

INSERT INTO public.idempotency_outbox ("position", created_at, due_at, dead_at, lease_until, id, owner, attempts, strikes, key, topic, last_error, content) OVERRIDING SYSTEM VALUE VALUES
	(2, '2027-01-05 09:38:13.525576+00', NULL, NULL, '-infinity', 'e34dd478-ac1d-4eb9-8bff-d60414c79861', NULL, 0, 0, 'plain dead letter', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2268656c64206261636b227d7d'),
	(3, '2027-01-05 09:38:13.569894+00', NULL, '2027-01-05 09:38:13.60003+00', '-infinity', '593ba9d3-6739-4e4f-b6ca-9b203a520922', NULL, 1, 1, 'encrypted dead letter', 'paid', 'Error: socket hang up', '\xe1a4739383fc14eb33d721bb58de0840c778e0c339b56da114dcd36df80f332c49275f7888ca3e0bb001f1d16b4aa03c82ed9e35632aafca6a0cb0c733ab7c93dfcbccbacc7add01b09c2d9fbbebf9a516b7bdd8d9e1bd46e4d145afcc99cd3ca6806fed0a62972f4fbec134bd105fae035d2eb33132117514c1440335e6bfb4a3820aeaf3967205896749d2df285200c552048297583c90c676c7f7796bfb0a72ca3493dfd32c90d03acb4696c3d080d730de359f771c73df644c0b021b7bed97d75a40901f81d0258d460c327735e2e6daa5ee61d184574cb8bfc5b2661b132927d1dd19a9c1d1e5b7a402811e9b5033ccd2273da59e8f971d516f640277ab5d1a0a14d2500299782b2af427199e06ac39b57a4f69807b782832fb2a13e4ec14baf7f8e68aef9f5422a79e3146bfdd3e99aed93482f4c0d867a85a8f32b11e611ca3565f75cf70f32e3dc85223a31275e24cf7a6ea4397217f487bdb548b9dabf1bf3c389229d7b1164c7f5182c282ea55e0d22384d08d4576e9a606022d2e9e344a5925d660dc8ba047eb8aa15e94a606de29'),
	(1, '2027-01-05 09:38:13.509065+00', NULL, '2027-01-05 09:38:13.561837+00', '-infinity', '746ef95b-1f48-487c-82ef-29beba206198', NULL, 1, 1, 'plain dead letter', 'paid', 'Error: socket hang up', '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a2264656164206c6574746572222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a2264656164227d7d'),
	(4, '2027-01-05 09:38:13.578732+00', NULL, NULL, '-infinity', '0e565828-cef0-4882-9747-4bb842574cc4', NULL, 0, 0, 'encrypted dead letter', 'paid', NULL, '\xe1a47393830d3b000a261e492efb9babc37735d03441d0ba225736f6c46981832059b4a8918974511563b0bcadab0d1fdfaeed07234236255bdf5a04af84d2a1f50e99c884546d994883b2719d6ebbaf3d9bb09d0d429df31787adc0524779360fd5aceb6da4ad4ed1dc96732a1ebbf91900dc7bff5be9eefd35b611a1a258b7faf418fd98dcb9b314cabe3fef40a6d393762a021883a74880bfdb3b5e85fd9554f3e7c7eafc8d13366e9a621ca82123d0a3090b424684e2db3423f4ea65cf57feb70a769d24eac5f2f3cd4a63cb7395f282b2df96f5e00814e699fb4f6c049630688a86d7ef43005a0201530ac70ff2b5e27cc8218c8bd2783b642dc51dc52f5051f9e869d321f0caa3fea75046d90591ce64895a9dcf63283c4f68767ed5776949499bdcc34fbb27fa1d2da6a63749c6813152ee6bc5a4336fc4391c5fd28b0e96850bd976331e50e6bf8df9ada57ca6223f62de5eff5943aead08ffea477f4bae2c77dd1c1ecda6331bcf1fb83ebc15888b51d40afff4724da8fe4ca12b1facb562899ee88f4434d1696a163f0adf4300f3ae57716d3d52'),
	(5, '2027-01-05 09:38:13.634271+00', '2027-01-05 09:38:13.634271+00', NULL, '-infinity', 'f45d1689-0fc8-49d8-b0c9-1b7219975563', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a226669727374227d7d'),
	(6, '2027-01-05 09:38:13.649446+00', '2027-01-05 09:38:13.649446+00', NULL, '-infinity', '2162ab2f-104d-43f6-a7a0-43e97d7713c9', NULL, 0, 0, 'plain messages', 'paid', NULL, '\x017b227061796c6f6164223a7b2273636f7065223a22706c61696e222c226b6579223a226d65737361676573222c2272656365697074223a7b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d7d2c2268656164657273223a7b226e616d65223a227365636f6e64227d7d'),
	(7, '2027-01-05 09:38:13.664612+00', '2027-01-05 09:38:13.664612+00', NULL, '-infinity', '06264639-97c4-44c7-801c-9969bcbdb0ad', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a4739383c0e1d9cd7f1286ba7c5930a6592e365d846fd3485033d4f2810036061638b375d644ee35b5b90537b3dc0dad9ce94fb90f2f734bd1eaa4e9877723ea81ee1ad2633be10b38e0df791b341a8870277fbcc3241deb124b6f468b2ac72471010e5594382036a5bc5d82b31501b92521f75c72c22e8951de6a6bdaa51a9d6ca76e99a62a906c3995aa84dd0965119d7e934cc219759569264e08bd33f911429d71268ce780558b1a205bac96884e78b8e3d07cc553d09bf8fda97e7170e6338f6869ed50aefa03fac92871d398fa1f8ce3c8f2ddb52286872b30e56b144b9a8f34db4faea7d5bc7e7c4d3df30bb2b936e5da3c69c28be217f8d3a3057e5099a13343b235978ae01561515341e8b9cac91b8dbd31f8051bc3e5a018c881eca77e905c6159fbb4a6af5865402388fbc9c6956616567fc623ffe8a2520b612bdeafcc681bc9b45f077b4863b20d7282eef0d945971430f5c41334dc11fe677fb4a9af18c5c363fa4c3b29192afa3caee538f39f5e7e82b26743f507397bd50105776ee39c143cba536f115355562dd256'),
	(8, '2027-01-05 09:38:13.673707+00', '2027-01-05 09:38:13.673707+00', NULL, '-infinity', '3fca53a8-8f35-4ead-86c1-cc05d7dbc88f', NULL, 0, 0, 'encrypted messages', 'paid', NULL, '\xe1a4739383774fb280c323f0a762e7c1aec9ad66a49aca5ba68031f18c60a0e371a91b5552b54b45e2c875e9445ab721da30ed072a5926b60f130cfc2193c32f215f43bf51d5a6dcd922f04d617f4da5df87f57c604325421d46274a2a02edf8497e80432b7d7de9cb1a3fcef493282a43ca482bdb0ff2d2ed68f5d5520b432262169be097d713c3984cd6ab41df70f6fda31b20cf4f1c712bc142e38c58037256f65b125687429cf48806e3cf4dd50fcc699fdb081e1f4cc63dd0fad9883ac0f00fa8cbd7610fb2137aa1506ab3d4e791f82c51d018886a0b31828cdc84876b0f0ddbcdf272e2bf46bb817aed5b5a8e3de1b2aee6b787cc387a9e702465116079e8b64104155509a6fe3422b1502bc12f01d10642ecc3f09a52d6df10074763824192a7a849303487f545ae380070dbe960b2363aac651ab34550ca29ef9af8172eb162f818cbc0a330c5e4856bf992dc39412b4859c4b7b11547172597e781aea6f63c8dd0c2a3b74bfa731708819b3768554e79112f807ca6baf34cf27cf4435f6e341742b2d2f7bd7a4c3df4c41edbf1c4');

INSERT INTO public.idempotency_phases (recorded_at, attempt, scope, key, name, kind, content) VALUES
	('2027-01-05 09:38:12.668824+00', 1, 'plain', 'key of completed', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:12.674425+00', 1, 'plain', 'key of completed', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:12.675596+00', 1, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:38:12.744635+00', 3, 'plain', 'key of completed', 'charge', 'sent', '\x017b226b6579223a2237303334373037382d653130352d343037632d613036342d353266633435643261313666222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:38:12.758768+00', 3, 'plain', 'key of completed', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:12.758802+00', 3, 'plain', 'key of completed', 'settled', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:12.777221+00', 1, 'plain', 'key of completed with a decline', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:12.825077+00', 3, 'plain', 'key of completed with a decline', 'reserved', 'outcome', '\x017b22737461747573223a3430322c22726573706f6e7365223a7b226465636c696e6564223a747275657d7d'),
	('2027-01-05 09:38:12.849912+00', 1, 'plain', 'key of timed out', '', 'outcome', '\x017b2276616c7565223a7b2276616c7565223a7b2279656172223a323032367d7d7d'),
	('2027-01-05 09:38:13.201201+00', 1, 'encrypted', 'key of completed', 'created', 'transaction', '\xe1a4739383dea64e89be6a0fdb4f2fbc713f456605728daa1765004232c33d5b49189515cadfcb20bfaa809cd84919ff3edac45991938e63352dc32acee02ef6402da82cb492d46d0220beb7b7e211c8a86d4c7cc703e8921251f106812efad112fc0199aba3069534118c0a32a83903b52b5ac26c3a9d3c4fd57ec68ec2fcdc7034ad9184fabac2e310314901de9f4a4386767687c26df1f52a223fed117798faf3ab018ea5ad7405541df41c14a38f18d84cf4268c135e1cce629f22430cd5a44361c47445fb9fb76887377b551a45955e6bcefea68620b5fad7cf4d853680ed70630678d724f20b3c6e1bd9a918aebbbc9c8256888d710deca184d63623f818ad192b5f4c88819d8872ed736404a86c5bcd0fc39fbc362f7f2e29c2caa79f65084af7b0bd05ef562fd0bc6aecee113aa85f0e45b61b2cb3fe'),
	('2027-01-05 09:38:13.208096+00', 1, 'encrypted', 'key of completed', 'reserved', 'transaction', '\xe1a47393834bbf7ae3f8cfadd0011e5297d6a43aebf8c0e79b159e24545f47a7dadf0b4e581fa4144368d83686979c83f5053e4fe016d65ce4ec472131c53879d1701db9c3fb82fe79a3a6ca29c3809fdc27a75361ef5ef2c527e11f73d5bd127129c704b4264e587ec370494fd80a695f6e5738c2891f32085fb4e995f888b2ae154adce75f8c17319f85e7cd94943e341b01d01bfadfc5fc92f18c196e1bae8e7aafba1a57a2bad7fe447956f29a88c1ddfa9ad2faaf1ebcc6684ce73143e2da4d4e414d84a5e4cf154bd7b52af31b3f2819ae24885233b49d56d2a67c25f3969f0f5dfe85ec8330456c8663070b8427234213187d25c86f453b637febaefe7e4b5f0c9ffb17ad744801a536cb86df871dc590e4fcc1c96e065a202237cef04de56d17e8ef34567f952c7f365e351b495c23dbac82994ff8da'),
	('2027-01-05 09:38:13.213083+00', 1, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a473938396bc20126296314c182a2f7a135e2213f6881f49b55f6b977d2b3f5717b5e3f2cfddf84d3f5ffc2e9aa3420b69318a2bee50661632ed00bfc55cc66777de5f3c1223900f354830fb8ecce30ad5551beb3e7ad36c88ce0a15a573fd6586'),
	('2027-01-05 09:38:13.25738+00', 3, 'encrypted', 'key of completed', 'charge', 'sent', '\xe1a473938366c127b1867a67a307b289a69cf1a0e8b9e9bf1f776bcafeacbe1c2341dd70e62129977d855a2e21694409d9714711abf841e2a38e9dea8d1919caddfd07d066061b9903ab4add52c480068635999e010a5a4f5134e09d54bf3d168d5b'),
	('2027-01-05 09:38:13.268565+00', 3, 'encrypted', 'key of completed', 'charge', 'result', '\xe1a4739383a4332a3cb14225404a6d64efa78db5310f9c79676ed23f58b9a0ece5c049422820cc5505ff2a4363720e65688ab0fef10c1501881ea1a3d6edef0c673fe3384d15f0b15bf8f5a267029ccdd3fbc8ecbd01f79bd194e6b5ca0033b16f1b0fcb2849e7aad29227a5cf5509e2ab432de7929a3d303bbcef123f75ce94ef023b7cfa800fbff9b51a2eadd4918732720e62fe37012c98a583db875a81eee0eb7ba691db539985bf69a8b648f8b2181a1c259751a4f60d77d5aad7dde8431020599fb9a9e6d359050c6fb730ba8c4bf73b9657c9e19acaf0d96a6be2e0bd1d239e394e39b9c8ef47e1c9fa0b6305b9a6da329f326039ac79f853d0e1b340e9ce48c1c22c39ac09f81fc3243affe1e884066cf652887929c8965f59820984de81872c781c34526e435a92beb605480ae51eaed22d5c6d9a52'),
	('2027-01-05 09:38:13.268601+00', 3, 'encrypted', 'key of completed', 'settled', 'transaction', '\xe1a47393830c4f703aa8e107e94354c37d2768518f74e342b67322503f017fae07de56978ee7b2c645a483a166d4fdd274e6a08d9fc2bcd1861e55089974536b72524f9543a84ebf0471f18acb0270ae38b1163c3a829f75ae11d85fd850dd956d167897cb971fe8d35c24a73799c8f977d9825a44c41a466136ba6fe6ca522f21041ed6d73647f3120535acff297cd11a64b7e7d3bf70171e6b747b20a8f64cb96eff6257fe5f20a5205d1222a9a7a2c5280979c412903a939c36d670facf8e987815a1a635625c680ee879bf5642f73379307347fdfec99996e6dc56978b2e221ed6fd92ead4a4ebed5472fb8599b04858c099aa785e4cff3d1ab25bd20d6fc7cb907e6b7127e78ff2bcbbce0ea260b2e9b62e78d3676d81ff16562878606ed5607865afe32c9a88c784cf0ef650ae01ecb78f4fb33121ddbc'),
	('2027-01-05 09:38:13.287304+00', 1, 'encrypted', 'key of completed with a decline', 'created', 'transaction', '\xe1a47393830aa0b26cc87fc4eb6899e0abca91aa930399502bd5517a85afdd725c3631194a648191934ddff7017b53dedecca110d9fdce11506431157abc15fa0221e6d95fb2ab4facd1584f6476a815c6c39cee9c7aafd585c7520262078b5d25206f2b1243f179850c3cb1549d7eefedbccb54189419c7b20632ce5d6c76d58a47fb786bd05e245b04a0c8014d8ac1ff69c853a3774d74a4035de2cfb5f0aa539c80f0328f16e823ba98635ce5d330241f6f9919024e6bf06f3b47e9a3831cd6564340241fa12e8891634370d3f6e665375e3ffaa91a4ff31121a878980249b6ba3ba6e25a51568b8defe22ca8a751c27bd66d50d9a4f16dad9408ff3003e75d545d70995a68807f73632fe8485ea42705115a4411a93f0b70d19a8ffedb09e459770262aabc3bae7363aba1626c3f20e8ff1e1cfcc92e17ba'),
	('2027-01-05 09:38:13.341672+00', 3, 'encrypted', 'key of completed with a decline', 'reserved', 'outcome', '\xe1a47393838c33169282bca77262cc334f07874c1c9410159e5b5d701981614ae81a932955de3e29194d468da0d527c27460064d7396513bab1c213ea3ac3b0463adf522d76e70cbcb5d5eec38'),
	('2027-01-05 09:38:13.382101+00', 1, 'encrypted', 'key of timed out', '', 'outcome', '\xe1a47393835dc95b29939560d604da73828f8d9df7a56384424fad172c1c576280258ab9a542d2f10d4736dc03e01279eb46db71c5e2b447f98bd4f30c6485d8f7891d'),
	('2027-01-05 09:38:13.716415+00', 1, 'plain', 'key of call unknown', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.724131+00', 1, 'plain', 'key of call unknown', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.727126+00', 1, 'plain', 'key of call unknown', 'charge', 'sent', '\x017b226b6579223a2233616161323034302d663831322d343836622d386137652d353930383065633631323638222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:38:13.786276+00', 1, 'plain', 'key of call recorded', 'charge', 'sent', '\x017b226b6579223a2232356264616633642d653534372d343263382d613333612d363434366137663338346237222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:38:13.769031+00', 1, 'plain', 'key of call recorded', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.775112+00', 1, 'plain', 'key of call recorded', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.859306+00', 1, 'plain', 'key of call to inquire', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.860781+00', 1, 'plain', 'key of call to inquire', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.915103+00', 1, 'plain', 'key of without an entry', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.921215+00', 1, 'plain', 'key of without an entry', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:38:13.971675+00', 1, 'plain', 'key of parked', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:38:13.980862+00', 1, 'plain', 'key of parked', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:38:14.074113+00', 1, 'plain', 'key of call never made', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 03:38:14.07826+00', 1, 'plain', 'key of call never made', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:14.153779+00', 1, 'plain', 'key of running a call', 'created', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:14.159128+00', 1, 'plain', 'key of running a call', 'reserved', 'transaction', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.80948+00', 1, 'plain', 'key of call recorded', 'charge', 'result', '\x017b2224223a22636c617373222c226e616d65223a2252656365697074222c2276223a7b226174223a7b2224223a2244617465222c2276223a2231373832393037323030313233227d2c22746f74616c223a7b2224223a22626967696e74222c2276223a223138343436373434303733373039353531363136227d2c227369676e6174757265223a7b2224223a22427566666572222c2276223a224150383d227d2c226f64646974696573223a5b7b2224223a22756e646566696e6564227d2c7b2224223a226e756d626572222c2276223a224e614e227d2c7b2224223a226e756d626572222c2276223a222d30227d2c7b2224223a226f626a656374222c2276223a7b2224223a225a6fc3ab5c7530303030227d7d5d7d7d'),
	('2027-01-05 09:38:13.866113+00', 1, 'plain', 'key of call to inquire', 'charge', 'sent', '\x017b226b6579223a2231313862366432362d333666322d343236392d383837632d303534616635626138316538222c2274696d656f75744d73223a36303030302c22696e717569726573223a747275657d'),
	('2027-01-05 09:38:13.922669+00', 1, 'plain', 'key of without an entry', 'charge', 'sent', '\x017b226b6579223a2233386437383035382d333334612d346439322d613664632d316634343535313930396432222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 03:38:13.988355+00', 1, 'plain', 'key of parked', 'charge', 'sent', '\x017b226b6579223a2237396438393132352d323636312d343734342d393764302d373163643433343834646266222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 03:38:14.080636+00', 1, 'plain', 'key of call never made', 'charge', 'sent', '\x017b226b6579223a2266656566353662662d323062312d346632652d623561652d346135666134393533366332222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:38:14.127609+00', 2, 'plain', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 09:38:14.171399+00', 1, 'plain', 'key of running a call', 'charge', 'sent', '\x017b226b6579223a2231323635323438632d646139332d346631612d396435322d653437623462626231336238222c2274696d656f75744d73223a36303030307d'),
	('2027-01-05 09:38:14.237047+00', 1, 'encrypted', 'key of call unknown', 'created', 'transaction', '\xe1a473938397016d6cc15032bf44cdf8b5703d7e181849eefeb3708f6c836595d985af095e118664b06e3ce6bbfe58c65b9e9ff4279af0d9d57b4554816f1f17616624a785f6b7d4059722d457885c305ad670742201bc47d3a58fa6eb1640420c2b4ec130444dd49bd8d11acb71d71e649dde627c32c2477935a8f51d3cfbcb7c00594274ee466afd0a5ff2ca207825eaa6d024471d83c5d764603f552356d04003ca7c96cf6f2d30a9e6319536530d5fbc167321c4da4ee225e1c4167131a563fdff530b695550b8941dd7528794d4538f6656483e34a90b9f9bbd5079ae6a40fa96541774782c52ec76974e314ee1cdb196d93223c050d836f743ba96f647ebc45beafb4323f0a26e5d28b8a201fb1fba08a3d89fc7af15d300086d7edbe6ccf28b1ee8be4a986ff74a04cb0194dbfd6020b17555678cb1c3'),
	('2027-01-05 09:38:14.250575+00', 1, 'encrypted', 'key of call unknown', 'reserved', 'transaction', '\xe1a473938333c682c4a8dd2c752128f868f4e35a8f0dfb200e5d3a031c3106e3dd4caf7b5daa1a96447fbce83037554fdbab97a8bbd065c0f7b10b0a1ca5c58cf3b168d68c698c5ba611ef216b377125ebc05b41d9944603f4de144139e555eef6142f387e7101c359a93723a921e7dc74d61a88813b6d199ba1a3c812952dff787060a5bf5138b39ef879f2a29c0ac132c2cf7bf88f895a69066462e33fa5b089c042ffbe225ed692e751e1c1e096ae4f5babebe551951cc32be6bbd395695445c1e2acafa758dca1e5b980635b7c7dd8767cd7475907cb2b9de01ec660839e4b7f1a63304542326cebec2fc115c5689fed681b89ef3ea730373d9f25239b30f869887c0cdde694afd45637fb7caad14a395b5bcc78837189aaedb148a563b95e2e2bf31d46fc7339c9f34b575d39d3fd07d0164e93a4002b16'),
	('2027-01-05 09:38:14.257986+00', 1, 'encrypted', 'key of call unknown', 'charge', 'sent', '\xe1a47393838500f6531e6b834627856a4ea4987d340902089f1ca918d5da16350edaaef7442d82154e01d690885dcfb585dbc1060e68e32767794f03ffa82eb15180b4df701c5c828b55cef993669357dd688d6af4adfcb017c4409d65c26b57a1a8'),
	('2027-01-05 09:38:14.298301+00', 1, 'encrypted', 'key of call recorded', 'created', 'transaction', '\xe1a4739383c3ea92100522e2bd7c1c24d1e3e7ee591928fef260b70a6c73608e5071199a363b371644b88e47d3013477be799686f46489516756cf1a03cd91165925562c5cf850cdaa589706f418f599359ba1c01262cccbe6b80ac37e356bfc323ff0fee597cc56289b607a4f3baa2e638dd068088942d9d80ebc60eee83401294c044f8198a475006458d961b10bf21f9f2caec23cde2edf619cf316a3ff40d99792909e63938e2f87ab7cb6441c2af4c4d4aa03ffb9b4fbde3dd04b3f0a14dc4feb01d39954bbacc97fc5271c5005eb5fcc78b766b6277ce10c7324baae69962fb204f40248e27873c0e4122930894ac2cb8761d842e74f249178b7fef61da28f6de410fb13bb4c34ba5162f1c9b95a224d371fbe70343a6e500f3a9e5f53b5ce3e56ec85378208e5621aee862d9aaf2c88cad8f25242edc8'),
	('2027-01-05 09:38:14.304033+00', 1, 'encrypted', 'key of call recorded', 'reserved', 'transaction', '\xe1a473938308c25faa1d2a82248a18029073bb605d1f8e7a81ecc5e885f23ef5ab3ff8fe7739eeba2071c06cfafce791cce571e311d4767d514d5b85efa14a99f1d3333ae677ba78aced1dfb8de92b14948692b2c2815534d000a3df040326247667a3bff5384e6d941b45ebd2650b39fb020ad0411a256edcd46a3fd67dcd96f0c8c6e71120dfdfad1aa420b868bb761dcd300053af1d37c1105939292188c020c8e7cef0f3ee309696fe31758692f6d06ff93b45a369511a5dfd13dc91dcfb8cba5c05a8c1b297add983c586f66708e0ca2bed2c8f342687d5f0262ec3bb9aa94d6fc38c7ad474ee8b9357d516eba66e187aa4071861627822723ca648df155397c3272be9b972a9a569221eea5c76554ab56c223a2a5f26e5434c08cac49b0033ff11307475c616bf4772e573ea5bb05ba5a16817d59f7d98'),
	('2027-01-05 09:38:14.306666+00', 1, 'encrypted', 'key of call recorded', 'charge', 'sent', '\xe1a473938375ccf5f799b362afbc798d0b1aeb06d10651e9d9de8226568356debefbba073738ab0f5b8584a321cbfe7459bb10f65c58ada4117128663d09da78b4e54a9c34e4669517413315603d90c777e5917b15ee3569ac4a69c69ab7241a9bea'),
	('2027-01-05 09:38:14.333961+00', 1, 'encrypted', 'key of call recorded', 'charge', 'result', '\xe1a4739383a4cf8033f22357bc277c7416a5db009d20de3af210f2909a2d6bf9cfe85f872af4906f2d8b25b7a157bb695751a09e5d8b798dfbad592daf4d6e665f35a987404f6430421252a8a4208ef4d4b67bec6e706ab1fef78ded89aa6a3bfd87ac8a5667e64037ba97fceec4ea0898a25e9eab0e30c5a633fdb5d95fed2b3834625650e8c3000d5bd339ffea500eae4e91e25afae94a2ee8bc708e1af325c858cd0655fac4255d64ae60d90a5d5af79db4d7ae4d5f276e827aa0a94e58a9720ceddbf234f8a8ade8d5f2da3e9f98cfb62c31710c3585bf71579fe34c3a330c7b2ed605e1129a2ce725c0bb50a3f5670d51d35c0d9eab5435ebbd832265cc720cd524b16b11a51b2d087f2f6a8fc6cecab28be1ae3dc785acf782bfe789d7fc18c58a468ca3a301b2d338830b64b9d1295195203f535446ae'),
	('2027-01-05 09:38:14.358488+00', 1, 'encrypted', 'key of call to inquire', 'created', 'transaction', '\xe1a4739383f0942b1cc96051562f02f3490e7a25554156f83a4264e5b30a574e6c5cdfd2508d4df131b62f36f322d2fc530b3bbf7b15fa093f6c694d340096aa6362cee4b6420d2c43425414f9f3df65c6051e3e20599d6815678eded5481fee4aa825a49f4d57b73eaaacaf5df42ff814e2f4505531776765c3af897e0414234f27d90e6d48316eec0e5a424036d9d151805627843fcfe7e230f3fbec59ee36c664238b4071ed9ec50ae458d2212494e6bb43ce5dad5a2224baeb22e36d11f6f45a6643c95d1566ec941d699843960db0b96d92ef6b27de26b176ded3100e77e93599469b2c502c168811cf08ffa165c6cabf9472ff654917201dd2b9fb20fbba754f5d7dea5eb1bf5f41e760485bf5fce14c481f3aa471d25a9112960244db76c9be552247ae10a8d9ad40ca34ab3fa68bdfd232028eef2187'),
	('2027-01-05 09:38:14.369489+00', 1, 'encrypted', 'key of call to inquire', 'reserved', 'transaction', '\xe1a47393839e29b951c1e10081f4fb5316cb3087b39f80445f807398ecdedae98fb01a5649e0567a3a2b0ec98f96d27f678d5845ef8b12674c6a6eda2e1af9f703bcdf0648378cd65e43eca088e0a69fef673c4431868349bb8f0e27abff70e56ecad45c5adbc74fa867eb3d6c56cae4f88a51a3a76c66666058d28550e6a84430a696712951e563c7af1ca729e6384263ffd72a2dd99a8a84089202e17a9ee8e513bbad30fa3dfb197108a0b695c5893839eafdd6d87d3973006ac1ed4d961ddb4f815fe516a74d20cb8d890e05f1039a845e75695f49cd1de68f472e8197313621511f76754b31ab63b54429443c377f0f4d947acabfc7bcc39de4a69dd95937b201927000e7c0ae0e69c8c4224eae95d35a9ffe53f7d4cc17522a6690a91f4d4142d515f775362d8cc989b47014e83c0a22b0bac4b916d5da'),
	('2027-01-05 09:38:14.37819+00', 1, 'encrypted', 'key of call to inquire', 'charge', 'sent', '\xe1a4739383ddd1551dd92f2c8bb1988668485057d7150e80ed1cdbab95f5cfba600f4e01091e97a0ac39faae2b63b61938a287f74ce5d6f74b4316e192c64fa917a409b747d5ea382b4ef35ebb60f895320cf8113512bf4e7fed9d28e690a6288a02f4d6a7a511311df6dbc09941edf21930'),
	('2027-01-05 09:38:14.403333+00', 1, 'encrypted', 'key of without an entry', 'created', 'transaction', '\xe1a473938358cd11cdbfbd33c0f6f800e845d20b9070639ff03956b9a623e1c744a9e42bd1fa704780d97539c090fc381945a905a037fcae78abb626d7242a5ed50ced4dc75ab25d4b791372d16544cd63ccae61ae6a0bd88ba3b2ad903b5e10656928d9c228cf014a8d71b3e9f3eb8b5cf5e4be47a7844c5ce72b2a9363c232e8e4fe9b2a97a39786e98792a68bf37a1b99910367cb037d0159a3b19d6db5d2228b46003529a29b80b6c7df6193811c7d07dd0617240e0cdab90b5225433a3eed5de1096f15a2812b2b3197aef06090cc8b43e1c73113dc6f6828b28b19b9e9850a8d78bc640160fed3df98426c305541a19ba713c92c4e40e627d1e6d104ea12ec0942a7062c1a5cd3315dfce28580464f40349358865f4f1bc8736b47771bde05f0454851feb1195b09564f68b339bf9346acb77bb7dfb651'),
	('2027-01-05 09:38:14.410364+00', 1, 'encrypted', 'key of without an entry', 'reserved', 'transaction', '\xe1a473938391926748062fe82349e4119fda637280dd8c1466db2d62d09cb34a2db9ef3be8813c0f15f988c20694300674a033ee7e5c72ba9b2d2e63b22f8bed3182f94f3bb7cf4f053f2cc85bc08f547229265bedad498d8bafe26fc766717254467467227eb96ab595057e459e5b3e3b9dc293527b3c8370250d086704dd94b28ff261dccce1e487c2ee6420af7bf7540d5d3bcd3d1949c4af106184c1d44dc7a25a34365d7ebe3a5f650a1c52d1d2ff0e1786aacbd07879bce564138d6b44b878e38b8c156c58f351f56e3e42b25722591c629f9a96a1fd1f77a285da1e37e1624cd075d44b45bcfa16e14cfa7576e407b77e027fd9a785e413fd82950a392da90d032cf3bda5c0c992006258f3eed70a77f42ed2318c157794ff3c0846d97d9375f5cc36c66c451a53f325f64b032655848b7a82497da721'),
	('2027-01-05 09:38:14.413578+00', 1, 'encrypted', 'key of without an entry', 'charge', 'sent', '\xe1a47393832eaecccb2e11e903447a3097618e593e1cc9c87b3c42d5b5562ca9685eb92122df51e26aa7e7abb4988336a1b73c3c9d0158a991ff03545c4d8e673343905ccf4150a516af265dc3aac1d74a0bf3cc196a76be769ae3001696a9a81745'),
	('2027-01-05 03:38:14.453875+00', 1, 'encrypted', 'key of parked', 'charge', 'sent', '\xe1a473938328242fe220147d43623c85bb1e442929176d3091555a528d88a62dd579d31decc7ed33098244d404b8db4a32d39230d72306ea07d3dd6a4b4cb70157380666bf973cdb01d5f5069ca7f1c977d8c15dfce655acfbe4e241de15b1f91ef7'),
	('2027-01-05 03:38:14.443903+00', 1, 'encrypted', 'key of parked', 'created', 'transaction', '\xe1a47393839f64de9ad9c740cb210019b912566cb2eef136565afbaebc34fd2ade8cb8a8fd3f1cfe6020d225377d75911ba17c2d8e3962569f70b85c719328b1d54d9f0a9d8ca2b95e59db4db9284d6b6b8805b0212b9ed2722db320479ed0099aea05823e1e6f853b892bb9f3c4e89d60c8cacaa155875528c3d7693a0a917b7287bd1b90e2dcdcd5ca666190ccb50dc7b8ca3668bfa8a8c205596b02f8354aa2cbfff1489168902726fb09ef98943b0b2eaae0ca26a6ac23041738a42dfa61e31054817aec610d5c679a902680c37cc253a1de89aedf37c3a166dd6d7b927ca223dbaf838c31198827c41da2e2496b140a1c6c9c355b05eafaad75cb2c6157e64ea1af8b07a4d6516976588e0f8e95868346b9a4bfb40ac55654c71be072acf5eadaa8fce031cb26fcaf566499a0051d0b2bee0301a8b747a3'),
	('2027-01-05 03:38:14.45025+00', 1, 'encrypted', 'key of parked', 'reserved', 'transaction', '\xe1a47393837d13c0b1f346e00a31cd4bb611ac51468716d5f6978af0207a6e475bd113c029ae9a490c736fec283b57d47a8dcc364a219d19bf37ca899b2fa3a174d2582a6d2a681f44cd30e11ebddd52b2b866dca26bdd033017595215623f82d3dd06cd5778f46653247434091bbee4f9c1ea6366547924a225b146734887029a6f0ea71cbf0f567a128af0f9b13f21e06cc6f2e0e7f21bd7b98ae7e128b40665212667cfe834b23a07b303d4de86f50da67ad4a4b23e4ba3598d52d9d21f6ed52ab719610b757d06c0d6b98acf5ffedd8f3a14038ac2610eb764ab462cb5c9a1957ba70e3229dac92fdea84cdee877dd052a967594c4eacae93e16579a381c2819a88de771e53e88669e39336883df2441c0da726d74c2c32e0ca5fcf36e6cd874c9fe59f3beac7a6d821a7c6c75ac98166db34eaf5e6cd9fb'),
	('2027-01-05 03:38:14.536316+00', 1, 'encrypted', 'key of call never made', 'charge', 'sent', '\xe1a4739383abb6026766d9c0401f0b5daae0bbf69be8a83811c35f55e3b9dfc52d1e2bac91a7006f8067c0f10bfcf6ba61eb789e54a31100bd9a59d0e7a8921afc98837b0bceb15342b173da40c5986eca6b8b4f57ad33469ffbe88fbef37c0589b1'),
	('2027-01-05 03:38:14.526215+00', 1, 'encrypted', 'key of call never made', 'created', 'transaction', '\xe1a47393838fe5b609d288c54b7f9e4f85eaaadc8a5466b6b75a74af427affbb71f2bf77d5a435a93e2ad95d9194bae0549a970fae8393e4f4bdebd73696bac1cdd20460f2e6d927cf9e7831951d06a5dd75f617dd3a95f49af798dd4c5949cc795964a8cbac8f17c9fc81e623fe0a1873ea396996cc7ef2f811ad76d23b96be0f4ed0ca8da59e9ba676bd358c0f990320199b4c4abcad2288bc3fc2e694a0e83da26704f40697a2097fb34c1dd4a7286ba1d273b3ddb3def6e28fd74eedb43062b0e83f54e5f565024bbdc2a6d923982348549a7de3058717b427e5d862c956cf5e6aae32855c6576faaaa2602b43fe1b6cf73c8ddd50af5d2396020ae82b4c8546e2f298fe086a7ee6baab043481b4527c7d336f783bb3f300c4624916edd6c7f8d492d06aaa80f501fcb930c9192c0c4f8454df47a0250b3e'),
	('2027-01-05 03:38:14.530667+00', 1, 'encrypted', 'key of call never made', 'reserved', 'transaction', '\xe1a4739383c5247759d9e47c99dd61b4501ea1d349598b7f8b243ddc3a0fd7d591cf2c3ef8498ab05283497cdbeb8efeabf656562e1d402fbf8bdf758cec69f0bb636a20ade7a2f08de026667cf14a7938d2ceaa413618ae535731dee876a237877767bc4aa5fe6db31d740417327e3e14506b2084c464f5b292fe380306d4ae87f7876cc86eb20b294ec1e74fc235d041318855589e57dfb25b0d47f2c2ebd64ddfb469e3a95bfdd5950d0adb1db837f0dfed17d38b671921471c60c731beacb7a313207b31f14b14ce1b618997f19740abe0c5ee4c42ad7305dc8d3def56c463f622d3aeb223a8574ef509170fbaee63d230eaa48c742d5ade7fcb640b9b5459904f471c4b75e5704f1db512473c62468c98e542a02c00c9416e713fc0ec33a8a40f6d03e3c72aa75877432baede62dada36183d3b86a124d7'),
	('2027-01-05 09:38:14.565125+00', 2, 'encrypted', 'key of call never made', 'charge', 'void', NULL),
	('2027-01-05 09:38:14.598463+00', 1, 'encrypted', 'key of running a call', 'created', 'transaction', '\xe1a4739383f08fb4b53b6ac6c43a6a6c4e9e64307115d3e4cfd850e785ebd1eccf2fa486c6943d99ae0ccb8151b2fd2b1af0f2b9ac6c7b9762a57dddb56b80f874fe54191553aca15426e9de67292dfa3a0fe53ff1734f9fc54f9c1fcf7ac160dfab8962e0e8b24dda62c3070a64d261f3459ffcaa652c2b413cd3351af6f59e93e67e0b36c62f717f1f50ccbab00acf545f7f1a2b7c283e837cf75ab8c6a2d361d8711bdd867a113e4de084a8feb5bf173a896d5715acd0aeaf4b5bfe61991ab9f526db1f7d4413e6c2b5ded1a74bc963a275bc565c7c4a62230006c97d39028ecefc0791938ed411fbeec956fd60431a9c9bf84e13b8dd1a86d321fef04b53f824fafb9cbfc51c717f766dd40a6a88355079c1768afc226917e2f6df70c9abb12ee08d1edf2c9ece49f95b4012204e1b89bf44b7a4306aa731'),
	('2027-01-05 09:38:14.600011+00', 1, 'encrypted', 'key of running a call', 'reserved', 'transaction', '\xe1a473938345d8286f0024cbe7d94229828593f79c74ad6de8ca91fdc8ee399b30040f85e11afe971067495db163eefd30fa65b259786f4812fab0689a3ee4c3c3f280361379af25d8e752a1f5379ea0ac7923e4224fafc9db965f569fb917e0739b4c8ab74d0af942b850b19bda310199f236ee3d065488044447cbccedbb6be0c787f9378a766c7b2367dda0f4800a772178c263a60a902d3c4b3d01f5590c5bc2178d190aae0a6a93b7f8e707add3151fee57d635af459ad778fe71e411a8203776fb56d411bf167c0e440067b177caa4579cdb6e5a30ca514b4218f583d37272eed1c37f127c43e18a8f2cf0e6ff01e50d5135881ac34ecd6ad9880dcf10b4f8f659f1fa3d698c11ab5112bc1a67a2a10c7db2ae80348ea0d62c08920e1903c3142703d90b4127badb7fe2972e6fd340289d8aca332adc9e'),
	('2027-01-05 09:38:14.602218+00', 1, 'encrypted', 'key of running a call', 'charge', 'sent', '\xe1a4739383975ab66d471df62b4798dcf673da3a0398af5b50dabd35e57c9fac8e0ce2ee3fa8276aacb3228b65af1f38165439918ea6b4c92b1a00af009cd43fbd55ec9fc1ddfc040848c9ef157b4f83a9889c16d111d9c20503368c0bb9ce9407a0');

INSERT INTO public.idempotency_renewals (owner, lease_until) VALUES
	('0845fb22-06bb-45b2-814e-96c7fa3a6d99', '2027-01-05 09:38:18.140198+00');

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
