import { type CallHandler, type ExecutionContext, Injectable, Logger } from '@nestjs/common';
import { defer, from, mergeAll, type Observable, of } from 'rxjs';
import { judge, responseOf } from '../../core/error-policy';
import { describeError } from '../../core/errors';
import { fingerprintOf } from '../../core/fingerprint';
import { checkKey, checkScope } from '../../core/key';
import type { OperationRequest } from '../../core/operation';
import {
  IdempotencyAnswerNotKeptException,
  IdempotencyException,
  IdempotencyScopeInvalidException,
} from '../exceptions';
import type { Handler } from '../handlers';
import { nestMicroservices } from '../optional-packages';
import { Settings } from '../settings';
import { type ErrorDialect, ValueHandlers } from '../value-handlers';
import { Delivery, type Disposition, endAsDuplicate } from './delivery';

type Headers = Record<string, unknown>;

/** What the contexts of Nest's transports offer. Each has some of it. */
interface MessageContext {
  getPattern?(): string;
  getTopic?(): string;
  getSubject?(): string;
  getChannel?(): string;
  getMessage?(): { headers?: Headers; properties?: { headers?: Headers } };
}

/** An `RpcException` names its status in the `statusCode` or `status` of its object. */
const RPC_ERRORS: ErrorDialect = {
  read(error) {
    if (!(error instanceof nestMicroservices().RpcException)) return undefined;
    const data = error.getError();
    const { statusCode, status } = (data ?? {}) as { statusCode?: unknown; status?: unknown };
    return { status: statusCode ?? status, data };
  },
  rebuild: (data: string | object) => new (nestMicroservices().RpcException)(data),
  // Of any other exception, Nest tells the caller only "Internal server error".
  refuse(refusal) {
    const { retryAfterSeconds } = refusal;
    const body = { ...(refusal.getResponse() as object), retryAfterSeconds };
    return Object.assign(new (nestMicroservices().RpcException)(body), { cause: refusal });
  },
};

/** Runs `@MessagePattern` and `@EventPattern` handlers as operations. */
@Injectable()
export class MessageTransport {
  private readonly logger = new Logger('Idempotency');

  constructor(
    private readonly settings: Settings,
    private readonly values: ValueHandlers,
  ) {}

  /** Replays the message's replies or error, or runs its handler, or refuses it. */
  handle(context: ExecutionContext, next: CallHandler, handler: Handler): Observable<unknown> {
    return defer(() => this.run(context, next, handler)).pipe(mergeAll());
  }

  private async run(
    context: ExecutionContext,
    next: CallHandler,
    handler: Handler,
  ): Promise<Observable<unknown>> {
    const hasReplies = !handler.listener!.isEvent;
    const delivery = Delivery.of(context) ?? new Delivery(!hasReplies);
    let hasRun = false;
    try {
      const request = await this.read(context, handler).catch((error: unknown) => {
        delivery.fail(dispositionOf(error));
        throw error;
      });
      const once = (runHandler: () => Promise<unknown[]>): Promise<unknown[] | undefined> =>
        this.values.run(request, RPC_ERRORS, async () => {
          hasRun = true;
          // A handler that returns an observable replies several times, so the answer is a list.
          const replies = await runHandler();
          return hasReplies ? replies : undefined;
        });
      const replies = await delivery.run(next, once, dispositionOf);
      if (delivery.isEvent && !hasRun) return endAsDuplicate(context);
      return replies ? from(replies) : of(undefined);
    } catch (error) {
      if (delivery.isEvent) {
        if (error instanceof IdempotencyAnswerNotKeptException) return endAsDuplicate(context);
        // Nest logs no RpcException, and an event has no caller to tell.
        const comesBack = delivery.isRedeliverable && delivery.disposition === 'redeliver';
        const what = comesBack ? 'failed, and gets its event again' : 'gave up an event';
        this.logger.error(`${handler.name} ${what}. ${describeError(error)}`);
      }
      throw this.values.present(error, RPC_ERRORS);
    }
  }

  private async read(
    context: ExecutionContext,
    { listener, settings }: Handler,
  ): Promise<OperationRequest> {
    const [payload, envelope] = context.getArgs<[unknown, MessageContext | undefined]>();
    const { header, required } = settings;
    const given = settings.key
      ? await settings.key(payload, context)
      : ((payload as { idempotencyKey?: unknown } | null)?.idempotencyKey ??
        headerOf(envelope, header));
    const key = checkKey(given, {
      required,
      expectedIn: settings.key
        ? 'the message'
        : `the field "idempotencyKey" or the ${header} header`,
      minLength: this.settings.minKeyLength,
    });
    const scope = checkScope(await settings.scope(payload, context));
    const asked = settings.fingerprint ? await settings.fingerprint(payload, context) : payload;
    const pattern = patternOf(envelope) ?? listener!.patterns;
    return { scope, key, fingerprint: fingerprintOf(['message', pattern, asked]), settings };
  }
}

/** An event is redelivered wherever an HTTP client would retry. */
function dispositionOf(error: unknown): Disposition {
  if (error instanceof IdempotencyAnswerNotKeptException) return 'acknowledge';
  if (error instanceof IdempotencyScopeInvalidException) return 'reject';
  if (error instanceof IdempotencyException) {
    return error.retryAfterSeconds ? 'redeliver' : 'reject';
  }
  const history = { untouched: false, callSent: false, troubled: false };
  return judge(responseOf({ failed: true, error }), history) === 'save' ? 'reject' : 'redeliver';
}

/** The pattern that a message came under, where its transport says. */
function patternOf(context: MessageContext | undefined): string | undefined {
  return (
    context?.getPattern?.() ??
    context?.getTopic?.() ??
    context?.getSubject?.() ??
    context?.getChannel?.()
  );
}

/** A header of a RabbitMQ or Kafka message, whatever the case of its name. */
function headerOf(context: MessageContext | undefined, name: string): unknown {
  const message = context?.getMessage?.();
  const headers = Object.entries(message?.properties?.headers ?? message?.headers ?? {});
  const [, value] = headers.find(([other]) => other.toLowerCase() === name.toLowerCase()) ?? [];
  return Buffer.isBuffer(value) ? value.toString() : value;
}
