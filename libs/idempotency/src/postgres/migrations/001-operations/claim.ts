import { BATCH_PLANS } from '../migration';

/** The routine that decides who runs. */
export const claim = (schema: string): string => `
-- Returns a row for each item that it did not claim; without a fingerprint if the key has just gone.
CREATE OR REPLACE FUNCTION ${schema}.idempotency_claim(
  its_scope text[], its_key text[], its_fingerprint bytea[], its_owner uuid[],
  its_lease_ms integer[], its_retention_ms bigint[], max_inline_bytes integer
) RETURNS TABLE (
  item integer, fingerprint bytea, live boolean, expired boolean, answered boolean, answer bytea
) LANGUAGE plpgsql ${BATCH_PLANS} AS $function$
DECLARE
  claimed integer;
BEGIN
  INSERT INTO ${schema}.idempotency_keys
    (scope, key, fingerprint, owner, attempts, state, created_at, lease_until, expires_at)
  SELECT its_scope[i], its_key[i], its_fingerprint[i], its_owner[i], 1, 'open', now(),
    now() + its_lease_ms[i] * interval '1 ms',
    -- A thousandth more, so that saving a quick answer changes no indexed column.
    now() + its_retention_ms[i] * interval '1.001 ms'
  FROM generate_subscripts(its_owner, 1) i
  -- Reading first means that a locked row is never waited for.
  WHERE (
    SELECT true FROM ${schema}.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i]
  ) IS NULL
  ON CONFLICT DO NOTHING;

  GET DIAGNOSTICS claimed = ROW_COUNT;
  IF claimed = cardinality(its_owner) THEN RETURN; END IF;

  RETURN QUERY
  SELECT i, k.fingerprint, ${schema}.idempotency_is_live(k.lease_until, k.owner),
    coalesce(k.expires_at <= now(), false), k.answer IS NOT NULL,
    CASE WHEN octet_length(k.answer) <= max_inline_bytes THEN k.answer END
  FROM generate_subscripts(its_owner, 1) i LEFT JOIN LATERAL (
    -- The limit keeps this a lookup for each item, whatever the planner thinks of the table's size.
    SELECT * FROM ${schema}.idempotency_keys WHERE scope = its_scope[i] AND key = its_key[i] LIMIT 1
  ) k ON true
  -- A claim that is sent again after a lost connection also finds its own owner.
  WHERE k.owner IS DISTINCT FROM its_owner[i];
END $function$;`;
