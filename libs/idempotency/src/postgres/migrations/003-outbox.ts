/**
 * Registered consumers, and their copies of messages. It takes no lock on `idempotency_outbox`.
 *
 * A relay that runs every registered consumer delivers straight from `idempotency_outbox`. Any other
 * replaces a message with one copy for each consumer, so that none of them waits for another.
 *
 * One advisory lock guards the set of consumers and the set of copies. Whoever changes either holds
 * it alone, and a claim that relies on there being no copies shares it.
 */
export const OUTBOX_CHANGES = `
CREATE TABLE public.idempotency_outbox_consumers (
  consumer      text COLLATE "C" NOT NULL,
  topic         text COLLATE "C" NOT NULL,  -- empty for every topic
  registered_at timestamptz NOT NULL DEFAULT now(),
  running_until timestamptz NOT NULL,
  PRIMARY KEY (consumer, topic)
);

-- A message that one consumer has yet to get. The other columns are those of idempotency_outbox.
CREATE TABLE public.idempotency_outbox_copies (
  position     bigint NOT NULL,
  created_at   timestamptz NOT NULL,
  due_at       timestamptz DEFAULT now(),
  dead_at      timestamptz,
  lease_until  timestamptz NOT NULL DEFAULT '-infinity',
  id           uuid NOT NULL,
  owner        uuid,
  attempts     integer NOT NULL DEFAULT 0,
  strikes      integer NOT NULL DEFAULT 0,
  key          text COLLATE "C" NOT NULL,
  consumer     text COLLATE "C" NOT NULL,
  subscription text COLLATE "C" NOT NULL,  -- the topic in idempotency_outbox_consumers
  topic        text NOT NULL,
  last_error   text,
  content      bytea NOT NULL,
  PRIMARY KEY (key, consumer, position)
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);

CREATE INDEX idempotency_outbox_copies_due_at
  ON public.idempotency_outbox_copies (consumer, subscription, due_at);
CREATE INDEX idempotency_outbox_copies_failing ON public.idempotency_outbox_copies (created_at)
  WHERE attempts > 0 AND dead_at IS NULL;
CREATE INDEX idempotency_outbox_copies_dead ON public.idempotency_outbox_copies (position)
  WHERE dead_at IS NOT NULL;
CREATE INDEX idempotency_outbox_copies_dead_id ON public.idempotency_outbox_copies (id)
  WHERE dead_at IS NOT NULL;

-- The claim of 0.1.0 goes on under another name. Its own name stops a relay of 0.1.0, which would
-- delete a message that a registered consumer has not had.
DROP FUNCTION IF EXISTS public.idempotency_outbox_lease;
ALTER FUNCTION public.idempotency_outbox_claim RENAME TO idempotency_outbox_lease;

CREATE FUNCTION public.idempotency_outbox_claim(
  claimant uuid, lease_ms integer, max_keys integer, max_messages integer, max_bytes integer,
  since timestamptz
) RETURNS TABLE (
  key text, "position" bigint, id uuid, topic text, content bytea, created_ms bigint,
  attempts integer, strikes integer, abandoned boolean, resume_at text
) LANGUAGE plpgsql AS $function$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(hashtextextended('payonce outbox consumers', 0));
  IF EXISTS (SELECT FROM public.idempotency_outbox_consumers) THEN
    RAISE 'A newer release of PayOnce delivers this outbox now. Upgrade this instance.';
  END IF;
  RETURN QUERY SELECT * FROM public.idempotency_outbox_lease(
    claimant, lease_ms, max_keys, max_messages, max_bytes, since);
END $function$;

-- Registers consumers, and notes that they run.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_register(
  consumers text[], topics text[], lease_ms integer
) RETURNS void LANGUAGE plpgsql AS $function$
BEGIN
  IF EXISTS (
    SELECT * FROM unnest(consumers, topics)
    EXCEPT SELECT consumer, topic FROM public.idempotency_outbox_consumers
  ) THEN
    PERFORM pg_advisory_xact_lock(hashtextextended('payonce outbox consumers', 0));
  END IF;
  INSERT INTO public.idempotency_outbox_consumers AS c (consumer, topic, running_until)
  SELECT *, now() + lease_ms * interval '1 ms' FROM unnest(consumers, topics) ORDER BY 1, 2
  ON CONFLICT (consumer, topic)
  DO UPDATE SET running_until = greatest(c.running_until, excluded.running_until);
END $function$;

-- Deletes copies. Each consumer's next copy of their keys is due again, if it was set aside.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_delete_copies(places tid[]) RETURNS void
LANGUAGE plpgsql
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
DECLARE
  keys text[];
BEGIN
  WITH deleted AS (
    DELETE FROM public.idempotency_outbox_copies WHERE ctid = ANY (places) RETURNING key
  )
  SELECT array_agg(DISTINCT key) INTO keys FROM deleted WHERE key <> '';

  UPDATE public.idempotency_outbox_copies SET due_at = now() WHERE ctid = ANY (ARRAY(
    SELECT next.place
    FROM unnest(keys) AS gone (key),
      (SELECT DISTINCT consumer FROM public.idempotency_outbox_consumers) registered,
      LATERAL (
        SELECT ctid AS place, due_at, dead_at FROM public.idempotency_outbox_copies
        WHERE key = gone.key AND consumer = registered.consumer ORDER BY position LIMIT 1
      ) next
    WHERE next.due_at IS NULL AND next.dead_at IS NULL));
END $function$;

-- Leases what a relay with these consumers can deliver: first copies, then messages. If more may be
-- due, a last row has only resume_at.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_take(
  claimant uuid, lease_ms integer, max_keys integer, max_messages integer, max_bytes integer,
  since timestamptz, consumers text[], topics text[]
) RETURNS TABLE (
  key text, "position" bigint, id uuid, topic text, content bytea, created_ms bigint,
  attempts integer, strikes integer, abandoned boolean, resume_at text, consumer text
) LANGUAGE plpgsql
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
#variable_conflict use_column
DECLARE
  due record;
  message record;
  is_shared boolean;
  more boolean := false;
  resume text;
  seen_keys text[] := '{}';
  stopped_keys text[] := '{}';
BEGIN
  -- Asked twice, because the answer says which lock to take, and holds only under that lock.
  IF public.idempotency_outbox_is_direct(consumers, topics) THEN
    PERFORM pg_advisory_xact_lock_shared(hashtextextended('payonce outbox consumers', 0));
    IF public.idempotency_outbox_is_direct(consumers, topics) THEN
      RETURN QUERY SELECT *, NULL::text FROM public.idempotency_outbox_lease(
        claimant, lease_ms, max_keys, max_messages, max_bytes, since);
    ELSE
      resume_at := to_json(since) #>> '{}';
      RETURN NEXT;
    END IF;
    RETURN;
  END IF;

  PERFORM pg_advisory_xact_lock(hashtextextended('payonce outbox consumers', 0));
  -- A relay that freezes while it reads the result must not keep that lock.
  PERFORM set_config('tcp_user_timeout', lease_ms::text, true);

  FOR due IN
    SELECT copy.* FROM unnest(consumers, topics) AS own (consumer, topic), LATERAL (
      SELECT key, consumer, position, due_at, owner, octet_length(content) AS size
      FROM public.idempotency_outbox_copies
      WHERE consumer = own.consumer AND subscription = own.topic
        AND due_at <= now() AND lease_until <= now()
      ORDER BY due_at LIMIT max_keys + 50
    ) copy ORDER BY due_at, position
  LOOP
    more := true;
    -- A key's order holds among all the consumers that this relay runs.
    IF due.key <> '' AND EXISTS (
      SELECT FROM public.idempotency_outbox_copies
      WHERE key = due.key AND consumer = ANY (consumers) AND position < due.position
    ) THEN
      UPDATE public.idempotency_outbox_copies SET due_at = NULL
      WHERE key = due.key AND consumer = due.consumer AND position = due.position;
      CONTINUE;
    END IF;
    RETURN QUERY WITH leased AS (
      UPDATE public.idempotency_outbox_copies
      SET owner = claimant, lease_until = now() + lease_ms * interval '1 ms'
      WHERE key = due.key AND consumer = due.consumer AND position = due.position
        AND lease_until <= now()
      RETURNING *
    )
    SELECT key, position, id, topic, content, (date_part('epoch', created_at) * 1000)::bigint,
      attempts, strikes, due.owner IS NOT NULL, NULL::text, consumer
    FROM leased;
    max_keys := max_keys - 1;
    max_messages := max_messages - 1;
    max_bytes := max_bytes - due.size;
    EXIT WHEN least(max_keys, max_messages, max_bytes) <= 0;
  END LOOP;

  is_shared := EXISTS (
    SELECT consumer, topic FROM public.idempotency_outbox_consumers
    EXCEPT SELECT * FROM unnest(consumers, topics));

  IF least(max_keys, max_messages, max_bytes) > 0 THEN
    FOR message IN
      SELECT * FROM public.idempotency_outbox_lease(
        claimant, lease_ms, max_keys, max_messages, max_bytes, since)
      ORDER BY position
    LOOP
      resume := message.resume_at;
      CONTINUE WHEN resume IS NOT NULL OR message.key = ANY (stopped_keys);

      -- A message must not overtake the copies of its key.
      IF is_shared OR message.key <> ''
        AND EXISTS (SELECT FROM public.idempotency_outbox_copies WHERE key = message.key)
      THEN
        INSERT INTO public.idempotency_outbox_copies
          (position, created_at, id, key, consumer, subscription, topic, content)
        SELECT message.position, to_timestamp(message.created_ms / 1000.0), message.id, message.key,
          consumer, topic, message.topic, message.content
        FROM public.idempotency_outbox_consumers WHERE topic IN ('', message.topic);

        IF FOUND THEN
          DELETE FROM public.idempotency_outbox
          WHERE key = message.key AND position = message.position;
          PERFORM public.idempotency_outbox_wake(ARRAY[message.key], ARRAY[message.position]);
          seen_keys := seen_keys || message.key;
          more := true;
          CONTINUE;
        END IF;

        -- Its topic has no consumer yet, so it stays and holds its key. If it has the lease, the
        -- relay gets it, and reports that.
        IF message.key <> '' THEN
          stopped_keys := stopped_keys || message.key;
          CONTINUE WHEN message.key = ANY (seen_keys);
        END IF;
      END IF;

      RETURN QUERY SELECT message.key, message.position, message.id, message.topic, message.content,
        message.created_ms, message.attempts, message.strikes, message.abandoned, NULL::text, NULL::text;
    END LOOP;
  END IF;

  IF more OR resume IS NOT NULL THEN
    resume_at := coalesce(resume, to_json(since) #>> '{}');
    RETURN NEXT;
  END IF;
END $function$;

-- Whether these are all the registered consumers, and no copy is left.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_is_direct(consumers text[], topics text[])
RETURNS boolean LANGUAGE plpgsql
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
BEGIN
  RETURN NOT EXISTS (SELECT FROM public.idempotency_outbox_copies) AND NOT EXISTS (
    SELECT consumer, topic FROM public.idempotency_outbox_consumers
    EXCEPT SELECT * FROM unnest(consumers, topics));
END $function$;

-- Ends leases on copies for their owners. One that was not delivered is due again after its delay,
-- or dead if that is null.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_release_copies(
  keys text[], owners uuid[], positions bigint[], consumers text[],
  delivered boolean[], errors text[], new_strikes integer[], delays_ms integer[]
) RETURNS void LANGUAGE plpgsql
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('payonce outbox consumers', 0));

  UPDATE public.idempotency_outbox_copies c SET
    owner = NULL,
    lease_until = '-infinity',
    due_at = now() + a.delay_ms * interval '1 ms',
    dead_at = CASE WHEN a.delay_ms IS NULL THEN now() END,
    attempts = c.attempts + (a.error IS NOT NULL)::integer,
    strikes = c.strikes + a.strikes,
    last_error = coalesce(a.error, c.last_error)
  FROM unnest(keys, owners, positions, consumers, delivered, errors, new_strikes, delays_ms)
    AS a (key, owner, position, consumer, is_delivered, error, strikes, delay_ms)
  WHERE c.key = a.key AND c.consumer = a.consumer AND c.position = a.position
    AND c.owner = a.owner AND NOT a.is_delivered;

  PERFORM public.idempotency_outbox_delete_copies(ARRAY(
    SELECT held.place
    FROM unnest(keys, owners, positions, consumers, delivered)
      AS a (key, owner, position, consumer, is_delivered), LATERAL (
        SELECT ctid AS place FROM public.idempotency_outbox_copies
        WHERE key = a.key AND consumer = a.consumer AND position = a.position AND owner = a.owner
        FOR UPDATE
      ) held
    WHERE a.is_delivered));
END $function$;

-- Deletes a dead letter: one consumer's copy, or the message itself if the consumer is null.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_discard(message_id uuid, consumer_name text)
RETURNS boolean LANGUAGE plpgsql
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
DECLARE
  gone record;
  places tid[];
BEGIN
  IF consumer_name IS NULL THEN
    DELETE FROM public.idempotency_outbox WHERE dead_at IS NOT NULL AND id = message_id
    RETURNING key, position INTO gone;
    IF NOT FOUND THEN RETURN false; END IF;
    PERFORM public.idempotency_outbox_wake(ARRAY[gone.key], ARRAY[gone.position]);
    RETURN true;
  END IF;

  PERFORM pg_advisory_xact_lock(hashtextextended('payonce outbox consumers', 0));
  places := ARRAY(
    SELECT ctid FROM public.idempotency_outbox_copies
    WHERE dead_at IS NOT NULL AND id = message_id AND consumer = consumer_name FOR UPDATE);
  PERFORM public.idempotency_outbox_delete_copies(places);
  RETURN places <> '{}';
END $function$;

-- Deletes some of a consumer's copies, and with the last of them its registration. A null topic
-- stands for all that it has.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_retire(
  consumer_name text, topic_name text, max_copies integer, OUT outcome text, OUT discarded integer
) LANGUAGE plpgsql
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
DECLARE
  topics text[];
  is_running boolean;
  places tid[];
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('payonce outbox consumers', 0));
  SELECT array_agg(topic), bool_or(running_until > now()) INTO topics, is_running FROM (
    SELECT * FROM public.idempotency_outbox_consumers
    WHERE consumer = consumer_name AND (topic_name IS NULL OR topic = topic_name)
    ORDER BY topic FOR UPDATE
  ) registered;
  discarded := 0;
  outcome := CASE WHEN topics IS NULL THEN 'not_found' WHEN is_running THEN 'running' END;
  IF outcome IS NOT NULL THEN RETURN; END IF;

  places := ARRAY(
    SELECT ctid FROM public.idempotency_outbox_copies
    WHERE consumer = consumer_name AND subscription = ANY (topics) LIMIT max_copies FOR UPDATE);
  PERFORM public.idempotency_outbox_delete_copies(places);
  discarded := cardinality(places);
  outcome := CASE WHEN discarded = max_copies THEN 'more' ELSE 'retired' END;
  IF outcome = 'retired' THEN
    DELETE FROM public.idempotency_outbox_consumers
    WHERE consumer = consumer_name AND topic = ANY (topics);
  END IF;
END $function$;`;
