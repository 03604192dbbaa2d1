import {
  type CallHandler,
  type ExecutionContext,
  HttpException,
  Injectable,
  Logger,
} from '@nestjs/common';
import { defer, type Observable } from 'rxjs';
import { describeError, IdempotencyUsageError } from '../../core/errors';
import { fingerprintOf } from '../../core/fingerprint';
import { isFinalStatus } from '../../core/policy';
import { Runtime } from '../../core/runtime';
import type { OperationRequest } from '../../core/store';
import {
  IdempotencyAnswerNotKeptException,
  IdempotencyException,
  IdempotencyScopeInvalidException,
} from '../exceptions';
import type { Handler } from '../handlers';
import { identify } from '../identify';
import { nestMicroservices } from '../optional-packages';
import { withoutValue } from '../outer-interceptors';
import { type Dialect, ValueExchange } from '../value-exchange';
import { Delivery, type Disposition } from './delivery';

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
const RPC: Dialect = {
  // A handler that returns an observable replies several times, so its value is a list.
  replies: (value) => (value as unknown[] | undefined) ?? [undefined],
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

  constructor(private readonly runtime: Runtime) {}

  /** Replays the message's replies or error, or runs its handler, or refuses it. */
  handle(context: ExecutionContext, next: CallHandler, handler: Handler): Observable<unknown> {
    return defer(() => {
      const exchange = new ValueExchange(this.runtime, context, RPC);
      return exchange.serve(() => this.run(exchange, context, next, handler));
    });
  }

  private async run(
    exchange: ValueExchange,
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
      const once = (runHandler: () => Promise<unknown[]>): Promise<Observable<unknown>> => {
        const work = async (): Promise<unknown> => {
          hasRun = true;
          const replies = await runHandler();
          return hasReplies ? replies : undefined;
        };
        return exchange.run(request, work, delivery.isEvent);
      };
      const replies = await delivery.run(next, once, (error) =>
        // An error that comes without a run is a saved one, such as a 409 after an effect.
        dispositionOf(error, !hasRun && !(error instanceof IdempotencyUsageError)),
      );
      return delivery.isEvent && !hasRun ? withoutValue(context) : replies;
    } catch (error) {
      if (delivery.isEvent) {
        if (error instanceof IdempotencyAnswerNotKeptException) return withoutValue(context);
        // Nest logs no RpcException, and an event has no caller to tell.
        const comesBack = delivery.isRedeliverable && delivery.disposition === 'redeliver';
        const what = comesBack ? 'failed, and gets its event again' : 'gave up an event';
        this.logger.error(`${handler.name} ${what}. ${describeError(error)}`);
      }
      throw error;
    }
  }

  private read(context: ExecutionContext, handler: Handler): Promise<OperationRequest> {
    const [payload, envelope] = context.getArgs<[unknown, MessageContext | undefined]>();
    const { header } = handler.settings;
    const pattern = patternOf(envelope) ?? handler.listener!.patterns;
    return identify(handler, {
      request: payload,
      context,
      key: () =>
        (payload as { idempotencyKey?: unknown } | null)?.idempotencyKey ??
        headerOf(envelope, header),
      keyPlace: `the field "idempotencyKey" or the ${header} header`,
      fingerprint: ({ picked } = { picked: payload }) =>
        fingerprintOf(['message', pattern, picked]),
    });
  }
}

/** An event is redelivered wherever an HTTP client would retry. */
function dispositionOf(error: unknown, isSaved = false): Disposition {
  if (error instanceof IdempotencyAnswerNotKeptException) return 'acknowledge';
  if (error instanceof IdempotencyScopeInvalidException) return 'reject';
  if (error instanceof IdempotencyException) {
    return error.retryAfterSeconds ? 'redeliver' : 'reject';
  }
  const isFinal = isSaved || (error instanceof HttpException && isFinalStatus(error.getStatus()));
  return isFinal ? 'reject' : 'redeliver';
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
