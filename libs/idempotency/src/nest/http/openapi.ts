import { type HandlerSettings, MAX_KEY_LENGTH } from '../settings';
import type { Route } from './route';

// The metadata keys of @nestjs/swagger. Writing them needs no import, so it stays optional.
const PARAMETERS = 'swagger/apiParameters';
const CLASS_HEADERS = 'swagger/apiHeaders';
const RESPONSES = 'swagger/apiResponse';

const RETRY_AFTER = {
  'Retry-After': { description: 'Seconds to wait before the retry', schema: { type: 'integer' } },
};

const REFUSALS = {
  400: { description: '`idempotency_key_missing` or `idempotency_key_invalid`' },
  409: {
    description: '`idempotency_key_in_use`: the first request still runs. Retry with the same key',
    headers: RETRY_AFTER,
  },
  410: { description: '`idempotency_answer_not_kept`: it was carried out. Look up the result' },
  415: { description: '`idempotency_body_unreadable`' },
  422: { description: '`idempotency_key_reused`: the key belongs to a different request' },
  503: {
    description:
      '`idempotency_outcome_unknown` or `idempotency_store_unavailable`. Retry with the same key',
    headers: RETRY_AFTER,
  },
};

/** Documents a route's key header and refusals. What the application says itself is kept. */
export function describeRoute(
  controller: object,
  handler: object,
  route: Route,
  { header, required, key }: HandlerSettings,
  minLength: number,
): void {
  const parameters = listOf(PARAMETERS, handler);
  const named = [...parameters, ...listOf(CLASS_HEADERS, controller)].some(
    ({ name }) => name?.toLowerCase() === header.toLowerCase(),
  );
  if (!key && !named) {
    const parameter = {
      name: header,
      in: 'header',
      required,
      description:
        'One for each intent, such as a UUID, and the same on every retry. A saved answer comes with `Idempotent-Replayed: true`.',
      schema: { type: 'string', minLength, maxLength: MAX_KEY_LENGTH },
    };
    Reflect.defineMetadata(PARAMETERS, [...parameters, parameter], handler);
  }

  // Swagger adds the success by itself only to a route that documents no response.
  const responses = (Reflect.getMetadata(RESPONSES, handler) as object | undefined) ?? {
    [route.status]: { description: '' },
  };
  const shared = (Reflect.getMetadata(RESPONSES, controller) ?? {}) as object;
  const refusals = Object.entries(REFUSALS).filter(([status]) => !(status in shared));
  Reflect.defineMetadata(RESPONSES, { ...Object.fromEntries(refusals), ...responses }, handler);
}

function listOf(metadataKey: string, target: object): { name?: string }[] {
  return (Reflect.getMetadata(metadataKey, target) ?? []) as { name?: string }[];
}
