import {
  type CallHandler,
  type ExecutionContext,
  Inject,
  Injectable,
  type NestInterceptor,
  Optional,
} from '@nestjs/common';
import { defer, lastValueFrom, type Observable } from 'rxjs';
import { IdempotencySetupError, IdempotencyUsageError } from '../../core/errors';
import type { Identifier } from '../../core/identifier';
import { routeOf } from '../http/route';
import { RabbitmqShare } from '../messages/rabbitmq-share';
import type { InboxEvent } from '../../inbox/event-id';
import { Inbox } from '../../inbox/inbox';

/** The metadata key of the decorator's options. */
export const DEDUPLICATED = 'payonce:deduplicated';

/** The options of `@Deduplicated`. The payload is a message's data, or a request's body. */
export interface DeduplicatedOptions<Payload = unknown> extends Pick<InboxEvent, 'consumer'> {
  /** Finds the event's id, or several, of which any known one makes it a duplicate. */
  id: (payload: Payload, context: ExecutionContext) => InboxEvent['id'];
  /** Finds the sender, where the ids of two senders may collide. */
  scope?: (payload: Payload, context: ExecutionContext) => Identifier;
}

/** Rolls back a route that has set an error status, or its redelivery would pass for a duplicate. */
class NotAccepted extends Error {
  constructor(readonly value: unknown) {
    super();
  }
}

/** Runs a handler under the inbox, and lets its sender know only after the commit. */
@Injectable()
export class DeduplicatedInterceptor implements NestInterceptor {
  constructor(
    // Optional only so that the error can name the fix.
    @Optional() @Inject(Inbox) private readonly inbox: Inbox,
  ) {
    if (!inbox) {
      throw new IdempotencySetupError(
        '@Deduplicated needs its module. Add IdempotencyModule.forRoot({ scope }) to the imports of the root module.',
      );
    }
  }

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return defer(() =>
      context.getType() === 'http' ? this.webhook(context, next) : this.message(context, next),
    );
  }

  /** A duplicate gets the route's own status, and no body. */
  private async webhook(context: ExecutionContext, next: CallHandler): Promise<unknown> {
    const [controller, { name }] = [context.getClass(), context.getHandler()];
    if (routeOf(controller, name)?.sendsItself) {
      throw new IdempotencyUsageError(
        `@Deduplicated on ${controller.name}.${name} would answer before its transaction has committed. Use @Res({ passthrough: true }), and return the answer.`,
      );
    }
    const [{ body }, response] = context.getArgs<[{ body: unknown }, { statusCode: number }]>();
    try {
      return await this.once(body, context, async () => {
        const value = await run(next);
        if (response.statusCode >= 400) throw new NotAccepted(value);
        return value;
      });
    } catch (error) {
      if (error instanceof NotAccepted) return error.value;
      throw error;
    }
  }

  /** Kafka needs nothing more: it commits the offset after a success, and retries after a throw. */
  private async message(context: ExecutionContext, next: CallHandler): Promise<unknown> {
    const [payload, envelope] = context.getArgs<[unknown, object]>();
    const share = RabbitmqShare.of(envelope);
    const commit = (): Promise<unknown> =>
      this.once(payload, context, async () => {
        const value = await run(next);
        share?.throwIfRefused();
        return value;
      });
    return share ? share.decide(commit, () => 'redeliver') : commit();
  }

  private async once(
    payload: unknown,
    context: ExecutionContext,
    work: () => Promise<unknown>,
  ): Promise<unknown> {
    const options = Reflect.getMetadata(DEDUPLICATED, context.getHandler()) as DeduplicatedOptions;
    const event = {
      consumer: options.consumer,
      id: options.id(payload, context),
      // A function that finds nothing must not pass for no function.
      scope: options.scope && (options.scope(payload, context) ?? ''),
    };
    return (await this.inbox.once(event, work)).value;
  }
}

function run(next: CallHandler): Promise<unknown> {
  return lastValueFrom(next.handle(), { defaultValue: undefined });
}
