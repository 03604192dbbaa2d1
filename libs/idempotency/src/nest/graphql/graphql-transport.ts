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
import { hasMinifiedName } from '../../core/classes';
import type { Codec } from '../../core/codec';
import { fingerprintOf } from '../../core/fingerprint';
import { Runtime } from '../../core/runtime';
import type { OperationRequest } from '../../core/store';
import type { IdempotencyException } from '../exceptions';
import { type Handler, Handlers } from '../handlers';
import { parseKeyHeader } from '../http/request';
import { identify } from '../identify';
import { objectTypes } from '../internals';
import { graphql } from '../optional-packages';
import { Settings } from '../settings';
import { type Dialect, ValueExchange } from '../value-exchange';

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
const GRAPHQL: Dialect = {
  replies: (value) => [value],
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
    return defer(() => {
      const exchange = new ValueExchange(this.runtime, context, GRAPHQL);
      return exchange.serve(async () => exchange.run(await this.read(context, handler), resolve));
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

// Every mutation of a request asks, and the work must not grow with the square of their number.
const fingerprints = new WeakMap<object, Buffer | undefined>();

/**
 * The fingerprint of a request's operation and fragments, in which spacing and comments do not
 * count. Nothing if the request has only one root field.
 */
function sharedDocument({ operation, fragments }: GraphQLResolveInfo): Buffer | undefined {
  if (fingerprints.has(operation)) return fingerprints.get(operation);
  const { print } = graphql();
  const texts = (): string[] => [operation, ...Object.values(fragments)].map((node) => print(node));
  const fingerprint = mayHaveSeveralFields(operation)
    ? fingerprintOf(['graphql document', texts().sort()])
    : undefined;
  fingerprints.set(operation, fingerprint);
  return fingerprint;
}

/** A fragment can hold any number. */
function mayHaveSeveralFields({ selectionSet }: GraphQLResolveInfo['operation']): boolean {
  const names = selectionSet.selections.map((selection) =>
    selection.kind === graphql().Kind.FIELD ? selection.name.value : undefined,
  );
  return names.includes(undefined) || names.filter((name) => name !== '__typename').length > 1;
}

/**
 * Lets `@ObjectType()` classes be stored. A replayed value must have its class, because serializers
 * hide fields by it and unions are resolved by it.
 */
function registerObjectTypes(codec: Codec): void {
  for (const [name, namesakes] of Map.groupBy(objectTypes(), (type) => type.name)) {
    const classes = new Set(namesakes.map(({ type }) => type));
    // Of two classes with one name, a replay might get the one that hides less.
    if (classes.size > 1) continue;
    const [type] = classes;
    // A type without a name of its own is named after its class, and so by the bundler.
    if (name !== type.name || !hasMinifiedName(type)) codec.register(type, `GraphQL ${name}`);
    else if (!namesakes[0].isAbstract) codec.register(type);
  }
}
