import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type OnModuleInit,
} from '@nestjs/common';
import type { GraphQLResolveInfo } from 'graphql';
import type { IncomingHttpHeaders } from 'node:http';
import { defer, lastValueFrom, type Observable } from 'rxjs';
import { Codec } from '../../core/codec';
import { fingerprintOf } from '../../core/fingerprint';
import { checkKey, checkScope } from '../../core/key';
import type { OperationRequest } from '../../core/operation';
import { ValueOperations } from '../../core/value-operations';
import { type HandlerSettings, Settings } from '../settings';
import { type Handler, Handlers } from '../handlers';
import { parseKeyHeader } from '../http/key-header';
import { ValueHandlers } from '../value-handlers';
import { sharedDocument } from './document';
import { GRAPHQL_ERRORS } from './graphql-errors';
import { registerObjectTypes } from './object-types';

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
    private readonly operations: ValueOperations,
    private readonly codec: Codec,
  ) {}

  onModuleInit(): void {
    if (this.handlers.all().some(({ resolves }) => resolves)) registerObjectTypes(this.codec);
  }

  /** Replays the mutation's value or error, or runs its resolver, or refuses it. */
  handle(context: ExecutionContext, next: CallHandler, { settings }: Handler): Observable<unknown> {
    const resolve = (): Promise<unknown> =>
      lastValueFrom(next.handle(), { defaultValue: undefined });
    return defer(async () => {
      try {
        return await this.values.run(await this.read(context, settings), GRAPHQL_ERRORS, resolve);
      } catch (error) {
        throw this.values.present(error, GRAPHQL_ERRORS);
      }
    });
  }

  private async read(
    context: ExecutionContext,
    settings: HandlerSettings,
  ): Promise<OperationRequest> {
    const [, values, shared, info] = context.getArgs<ResolverArguments>();
    const request = shared?.req;
    const { header, required } = settings;
    const own = settings.key ? await settings.key(request, context) : values.idempotencyKey;
    const ofRequest =
      settings.key || own != null
        ? undefined
        : parseKeyHeader(request?.headers?.[header.toLowerCase()]);
    const key = checkKey(own ?? ofRequest, {
      required,
      expectedIn: settings.key
        ? 'the request'
        : `the argument "idempotencyKey" or the ${header} header`,
      minLength: this.settings.minKeyLength,
    });
    const scope = checkScope(await settings.scope(request, context));
    const asked = settings.fingerprint
      ? await settings.fingerprint(request, context)
      : { ...values, idempotencyKey: undefined };
    const fingerprint = fingerprintOf(['graphql', info.fieldName, asked]);

    const document = ofRequest === undefined ? undefined : sharedDocument(info);
    if (!document) return { scope, key, fingerprint, settings };
    await this.bindKey({ scope, key, fingerprint: document, settings });
    return { scope, key: `${key}#${info.path.key}`, fingerprint, settings };
  }

  /**
   * Mutations that share the header's key are told apart by their aliases. The key itself is bound
   * to their document, or a retry under another alias would run as a new operation.
   */
  private async bindKey(request: OperationRequest): Promise<void> {
    // It must outlast the mutations' own keys, which may finish much later.
    const retentionMs = request.settings.retentionMs + this.settings.completer.parkAfterMs;
    const settings = { ...request.settings, retentionMs, transactional: false };
    await this.operations.run({ ...request, settings }, () => undefined);
  }
}
