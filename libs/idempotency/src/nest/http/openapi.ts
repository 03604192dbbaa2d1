import { MAX_KEY_LENGTH } from '../../core/identifier';
import { type Route, SWAGGER } from '../internals';
import type { HandlerSettings } from '../settings';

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
  { header, required, key, minKeyLength }: HandlerSettings,
): void {
  const parameters = listOf(SWAGGER.parameters, handler);
  const named = [...parameters, ...listOf(SWAGGER.classHeaders, controller)].some(
    ({ name }) => name?.toLowerCase() === header.toLowerCase(),
  );
  if (!key && !named) {
    const parameter = {
      name: header,
      in: 'header',
      required,
      description:
        'One for each intent, such as a UUID, and the same on every retry. A saved answer comes with `Idempotent-Replayed: true`.',
      schema: { type: 'string', minLength: minKeyLength, maxLength: MAX_KEY_LENGTH },
    };
    Reflect.defineMetadata(SWAGGER.parameters, [...parameters, parameter], handler);
  }

  // Swagger adds the success by itself only to a route that documents no response.
  const responses = (Reflect.getMetadata(SWAGGER.responses, handler) as object | undefined) ?? {
    [route.status]: { description: '' },
  };
  const shared = (Reflect.getMetadata(SWAGGER.responses, controller) ?? {}) as object;
  const refusals = Object.entries(REFUSALS).filter(([status]) => !(status in shared));
  Reflect.defineMetadata(
    SWAGGER.responses,
    { ...Object.fromEntries(refusals), ...responses },
    handler,
  );
}

function listOf(metadataKey: string, target: object): { name?: string }[] {
  return (Reflect.getMetadata(metadataKey, target) ?? []) as { name?: string }[];
}
