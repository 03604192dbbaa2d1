/** The inbox, the outbox, and the functions that the relay calls. */
export const EVENTS = `
CREATE TABLE public.idempotency_inbox (
  expires_at timestamptz NOT NULL,
  consumer   text COLLATE "C" NOT NULL,
  scope      text COLLATE "C" NOT NULL,  -- empty for none
  id         text COLLATE "C" NOT NULL,
  PRIMARY KEY (consumer, scope, id)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE INDEX idempotency_inbox_expires_at ON public.idempotency_inbox (expires_at);

-- A row goes when it is delivered. The first message of a key holds the lease for the whole key.
-- The lease is in no index, and each page has room for its rows twice, so a claim writes to no index.
CREATE TABLE public.idempotency_outbox (
  position    bigint GENERATED ALWAYS AS IDENTITY,  -- within one key, the order of the commits
  created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
  due_at      timestamptz DEFAULT clock_timestamp(),  -- null if it is dead or set aside
  dead_at     timestamptz,
  lease_until timestamptz NOT NULL DEFAULT '-infinity',
  id          uuid NOT NULL,
  owner       uuid,
  attempts    integer NOT NULL DEFAULT 0,           -- deliveries that have failed
  strikes     integer NOT NULL DEFAULT 0,           -- those that the message is blamed for
  key         text COLLATE "C" NOT NULL,            -- empty for none
  topic       text NOT NULL,
  last_error  text,
  content     bytea NOT NULL,
  PRIMARY KEY (key, position)
) WITH (fillfactor = 45, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);

CREATE INDEX idempotency_outbox_due_at ON public.idempotency_outbox (due_at)
  WHERE due_at IS NOT NULL;
CREATE INDEX idempotency_outbox_failing ON public.idempotency_outbox (created_at)
  WHERE attempts > 0 AND dead_at IS NULL;
CREATE INDEX idempotency_outbox_dead ON public.idempotency_outbox (position)
  WHERE dead_at IS NOT NULL;
CREATE INDEX idempotency_outbox_dead_id ON public.idempotency_outbox (id)
  WHERE dead_at IS NOT NULL;

-- Takes messages that wait for an earlier one out of the due index, so that no claim meets them again.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_set_aside(places tid[]) RETURNS void
LANGUAGE plpgsql 
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
BEGIN
  UPDATE public.idempotency_outbox SET due_at = NULL WHERE ctid = ANY (ARRAY(
    SELECT unnest(waiting.places)
    FROM (
      SELECT key, min(position) AS position, array_agg(ctid) AS places
      FROM public.idempotency_outbox WHERE ctid = ANY (places) GROUP BY key
    ) waiting, LATERAL (
      -- Whoever deletes the locked message waits for this commit, and so sees what it must wake.
      SELECT FROM public.idempotency_outbox
      WHERE key = waiting.key AND position < waiting.position
      ORDER BY position DESC LIMIT 1 FOR KEY SHARE SKIP LOCKED
    ) earlier));
END $function$;

-- Makes the messages that follow deleted ones due again, if they were set aside.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_wake(keys text[], positions bigint[]) RETURNS void
LANGUAGE plpgsql 
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
BEGIN
  UPDATE public.idempotency_outbox SET due_at = now() WHERE ctid = ANY (ARRAY(
    SELECT next.place
    FROM unnest(keys, positions) AS gone (key, position), LATERAL (
      SELECT ctid AS place, due_at, dead_at FROM public.idempotency_outbox
      WHERE key = gone.key AND position > gone.position ORDER BY position LIMIT 1
    ) next
    WHERE gone.key <> '' AND next.due_at IS NULL AND next.dead_at IS NULL));
END $function$;

-- Leases due messages that are the first of their key, and returns them with some that follow them.
-- If a limit ended the search, a last row has only resume_at: where the next search can start.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_claim(
  claimant uuid, lease_ms integer, max_keys integer, max_messages integer, max_bytes integer,
  since timestamptz
) RETURNS TABLE (
  key text, "position" bigint, id uuid, topic text, content bytea, created_ms bigint,
  attempts integer, strikes integer, abandoned boolean, resume_at text
) LANGUAGE plpgsql 
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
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
        SELECT true FROM public.idempotency_outbox
        WHERE key = m.key AND position < m.position ORDER BY position DESC LIMIT 1
      ) AS waits
    FROM public.idempotency_outbox m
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

  IF waiting <> '{}' THEN PERFORM public.idempotency_outbox_set_aside(waiting); END IF;

  IF firsts <> '{}' THEN
    RETURN QUERY
    WITH leased AS (
      UPDATE public.idempotency_outbox
      SET owner = claimant, lease_until = now() + lease_ms * interval '1 ms'
      WHERE ctid = ANY (firsts)
      RETURNING *
    ), followers AS (
      SELECT follower.* FROM leased, LATERAL (
        SELECT *, sum(octet_length(content)) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) AS total
        FROM public.idempotency_outbox WHERE key = leased.key AND position > leased.position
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
END $function$;

-- Ends leases for their owners. Messages from firsts to lasts are delivered; a last is null if none
-- is. The lanes that have a stop come first: the message there is due again after its delay, or
-- dead if that is null.
CREATE OR REPLACE FUNCTION public.idempotency_outbox_settle(
  keys text[], owners uuid[], firsts bigint[], lasts bigint[],
  stops bigint[], errors text[], new_strikes integer[], delays_ms integer[]
) RETURNS void LANGUAGE plpgsql 
  SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $function$
DECLARE
  advanced bigint[];
  advanced_keys text[];
  advanced_to bigint[];
BEGIN
  WITH deleted AS (
    DELETE FROM public.idempotency_outbox m
    USING unnest(keys, owners, firsts, lasts) WITH ORDINALITY AS a (key, owner, first, last, n)
    WHERE m.key = a.key AND m.position = a.first AND m.owner = a.owner AND a.last IS NOT NULL
    RETURNING a.*
  ), followers AS (
    DELETE FROM public.idempotency_outbox m USING deleted a
    WHERE a.last > a.first AND m.key = a.key AND m.position > a.first AND m.position <= a.last
  )
  SELECT array_agg(n), array_agg(key), array_agg(last)
  INTO advanced, advanced_keys, advanced_to FROM deleted WHERE key <> '';

  UPDATE public.idempotency_outbox m SET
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

  PERFORM public.idempotency_outbox_wake(advanced_keys, advanced_to);
END $function$;`;
