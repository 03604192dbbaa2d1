/** A nullable column without a default changes only the catalogue, and a null takes no room. */
export const INBOX_CHANGES = `
-- What a webhook's sender was told. Null if that was the route's own status and nothing else.
ALTER TABLE public.idempotency_inbox ADD COLUMN acknowledgement bytea;
`;
