import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  IntrinsicException,
  type OnModuleInit,
} from '@nestjs/common';
import type { GraphQLResolveInfo } from 'graphql';
import type { IncomingHttpHeaders } from 'node:http';
import { defer, lastValueFrom, type Observable } from 'rxjs';
import { runOnce } from '../../core/attempt';
import { fingerprintOf } from '../../core/fingerprint';
import { Runtime } from '../../core/runtime';
import type { OperationRequest } from '../../core/store';
import type { IdempotencyException } from '../exceptions';
import { type Handler, Handlers } from '../handlers';
import { parseKeyHeader } from '../http/request';
import { identify } from '../identify';
import { graphql } from '../optional-packages';
import { Settings } from '../settings';
import { type ErrorDialect, ValueHandlers } from '../value-handlers';
import { sharedDocument } from './document';
import { registerObjectTypes } from './object-types';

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
const GRAPHQL_ERRORS: ErrorDialect = {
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

type ResolverArguments = [
  root: unknown,
  values: Record<string, unknown>,
  shared: { req?: { headers?: IncomingHttpHeaders } } | undefined,
  info: GraphQLResolveInfo,
];

/** Runs GraphQL mutations as operations. */
@Injectable()
export class GraphqlTransport implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly handlers: Handlers,
    private readonly values: ValueHandlers,
    private readonly runtime: Runtime,
  ) {}

  onModuleInit(): void {
    if (this.handlers.all().some(({ resolves }) => resolves))
      registerObjectTypes(this.runtime.codec);
  }

  /** Replays the mutation's value or error, or runs its resolver, or refuses it. */
  handle(context: ExecutionContext, next: CallHandler, handler: Handler): Observable<unknown> {
    const resolve = (): Promise<unknown> =>
      lastValueFrom(next.handle(), { defaultValue: undefined });
    return defer(async () => {
      try {
        return await this.values.run(await this.read(context, handler), GRAPHQL_ERRORS, resolve);
      } catch (error) {
        throw this.values.present(error, GRAPHQL_ERRORS);
      }
    });
  }

  private async read(context: ExecutionContext, handler: Handler): Promise<OperationRequest> {
    const [, values, shared, info] = context.getArgs<ResolverArguments>();
    const { header } = handler.settings;
    let ofHeader: string | undefined;
    const request = await identify(handler, {
      request: shared?.req,
      context,
      key: () =>
        values.idempotencyKey ??
        (ofHeader = parseKeyHeader(shared?.req?.headers?.[header.toLowerCase()])),
      keyPlace: `the argument "idempotencyKey" or the ${header} header`,
      fingerprint: ({ picked } = { picked: { ...values, idempotencyKey: undefined } }) =>
        fingerprintOf(['graphql', info.fieldName, picked]),
    });
    const document = ofHeader === undefined ? undefined : sharedDocument(info);
    if (!document) return request;
    await this.bindKey({ ...request, fingerprint: document });
    return { ...request, key: `${request.key}#${info.path.key}` };
  }

  /**
   * Mutations that share the header's key are told apart by their aliases. The key itself is bound
   * to their document, or a retry under another alias would run as a new operation.
   */
  private async bindKey(request: OperationRequest): Promise<void> {
    // It must outlast the mutations' own keys, which may finish much later.
    const retentionMs = request.settings.retentionMs + this.settings.completer.parkAfterMs;
    const settings = { ...request.settings, retentionMs, transactional: false, repeatable: true };
    await runOnce(this.runtime, { ...request, settings }, () => undefined);
  }
}
