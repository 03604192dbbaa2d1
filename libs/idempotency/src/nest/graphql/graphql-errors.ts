import { IntrinsicException } from '@nestjs/common';
import type { IdempotencyException } from '../exceptions';
import { graphql } from '../optional-packages';
import type { ErrorDialect } from '../value-handlers';

interface SavedError {
  message: string;
  extensions: Record<string, unknown>;
}

/**
 * No `HttpException`, whose `code` Nest's Apollo driver would overwrite. Intrinsic, so that Nest
 * does not log it as a fault.
 */
class GraphqlRefusal extends IntrinsicException {
  readonly extensions: object;

  constructor(refusal: IdempotencyException) {
    super(refusal.message, { cause: refusal });
    const { code, retryAfterSeconds } = refusal;
    this.extensions = { code, status: refusal.getStatus(), retryAfterSeconds };
  }
}

/** A `GraphQLError` names its status in `extensions.status` or `extensions.http.status`. */
export const GRAPHQL_ERRORS: ErrorDialect = {
  read(error) {
    if (!(error instanceof graphql().GraphQLError)) return undefined;
    const { message, extensions } = error;
    const status = extensions.status ?? (extensions.http as { status?: unknown } | null)?.status;
    return { status, data: { message, extensions } };
  },
  rebuild: ({ message, extensions }: SavedError) =>
    new (graphql().GraphQLError)(message, { extensions }),
  refuse: (refusal) => new GraphqlRefusal(refusal),
};
