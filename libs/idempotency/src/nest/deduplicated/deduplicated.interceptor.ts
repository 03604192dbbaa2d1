import {
  type CallHandler,
  type ExecutionContext,
  Inject,
  Injectable,
  type NestInterceptor,
  Optional,
} from '@nestjs/common';
import { defer, lastValueFrom, type Observable } from 'rxjs';
import { IdempotencySetupError } from '../../core/errors';
import type { Identifier } from '../../core/identifier';
import { RabbitmqShare } from '../messages/rabbitmq-share';
import type { InboxEvent } from '../../inbox/event-id';
import { Inbox } from '../../inbox/inbox';
import { Webhooks } from './webhooks';

/** The metadata key of the decorator's options. */
export const DEDUPLICATED = 'payonce:deduplicated';

/** The options of `@Deduplicated`. The payload is a message's data, or a request's body. */
export interface DeduplicatedOptions<Payload = unknown> extends Pick<InboxEvent, 'consumer'> {
  /** Finds the event's id, or several, of which any known one makes it a duplicate. */
  id: (payload: Payload, context: ExecutionContext) => InboxEvent['id'];
  /** Finds the sender, where the ids of two senders may collide. */
  scope?: (payload: Payload, context: ExecutionContext) => Identifier;
}

/** Runs a handler under the inbox, and lets its sender know only after the commit. */
@Injectable()
export class DeduplicatedInterceptor implements NestInterceptor {
  constructor(
    // Optional only so that the error can name the fix.
    @Optional() @Inject(Inbox) private readonly inbox: Inbox,
    @Optional() @Inject(Webhooks) private readonly webhooks: Webhooks,
  ) {
    if (!inbox) {
      throw new IdempotencySetupError(
        '@Deduplicated needs its module. Add IdempotencyModule.forRoot({ scope }) to the imports of the root module.',
      );
    }
  }

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return defer(() =>
      context.getType() === 'http'
        ? this.webhooks.receive(
            context,
            eventOf(context.getArgByIndex<{ body: unknown }>(0).body, context),
            () => run(next),
          )
        : this.message(context, next),
    );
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
    return (await this.inbox.once(eventOf(payload, context), work)).value;
  }
}

function eventOf(payload: unknown, context: ExecutionContext): InboxEvent {
  const options = Reflect.getMetadata(DEDUPLICATED, context.getHandler()) as DeduplicatedOptions;
  return {
    consumer: options.consumer,
    id: options.id(payload, context),
    // A function that finds nothing must not pass for no function.
    scope: options.scope && (options.scope(payload, context) ?? ''),
  };
}

function run(next: CallHandler): Promise<unknown> {
  return lastValueFrom(next.handle(), { defaultValue: undefined });
}
