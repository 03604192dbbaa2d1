import { Injectable, Logger } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import type { MessageHandler, RmqContext, Server } from '@nestjs/microservices';
import {
  dematerialize,
  forkJoin,
  from,
  lastValueFrom,
  materialize,
  type Observable,
  toArray,
} from 'rxjs';
import { nestMicroservices } from '../optional-packages';
import type { Fate } from './event-fate';
import { GuardedListeners } from './guarded-listeners';
import { RabbitmqShare, settle } from './rabbitmq-share';

/** How a handler has ended, with its guards, interceptors and filters. */
interface Ending {
  failed: boolean;
  /** Gives its replies or its error again. */
  replay: Observable<unknown>;
}

/**
 * Runs every handler of a message to its end, and only then settles it. Nest would drop the others
 * at the first error, and an interceptor never learns that a guard has refused. So this sits in the
 * server, for those patterns that have a guarded handler.
 */
@Injectable()
export class Deliveries {
  private readonly logger = new Logger('Idempotency');

  /** Not in a lifecycle hook, because a hybrid application may consume before those run. */
  constructor(
    modules: ModulesContainer,
    private readonly guarded: GuardedListeners,
  ) {
    if (guarded.isEmpty) return;
    modules.getRpcTargetRegistry<Server>().subscribe((server) => this.attach(server));
  }

  private attach(server: Server): void {
    if (!(server instanceof nestMicroservices().Server)) return;
    const find = server.getHandlerByPattern.bind(server);
    const joined = new Map<MessageHandler, MessageHandler>();
    server.getHandlerByPattern = (pattern) => {
      const first = find(pattern);
      if (first && !joined.has(first)) joined.set(first, this.join(server, first));
      return first && joined.get(first)!;
    };
  }

  /** One handler in place of the chain in which Nest keeps those of a pattern. */
  private join(server: Server, first: MessageHandler): MessageHandler {
    const handlers = chainOf(first);
    const acks = awaitsAcks(server);
    if (!handlers.some((handler) => this.guarded.nameOf(handler))) return first;
    if (!acks && handlers.length === 1) return first;
    for (const handler of handlers) delete handler.next;

    const deliver = async (data: unknown, context: RmqContext): Promise<Observable<unknown>> => {
      const shares = acks ? handlers.map(() => new RabbitmqShare(context)) : [];
      const endings = await Promise.all(
        handlers.map((handler, n) =>
          endOf(server.transformToObservable(handler(data, shares[n]?.context ?? context))),
        ),
      );
      const fates = shares.map(({ fate }, n) => fate ?? this.fateOf(handlers[n], endings[n]));
      if (acks) await settle(context, fates);
      const replays = endings.map(({ replay }) => replay);
      return replays.length === 1 ? replays[0] : forkJoin(replays);
    };
    return Object.assign(deliver, first);
  }

  /** For a handler that has not spoken for its message. The sender of a request retries itself. */
  private fateOf(handler: MessageHandler, { failed }: Ending): Fate {
    if (!handler.isEventHandler) return 'done';
    const name = this.guarded.nameOf(handler);
    if (!name) return failed ? 'redeliver' : 'done';
    this.logger.error(
      `${name} was not reached, so its event is requeued. A guard or interceptor that means to drop an event must call ack or reject on the channel of its RmqContext.`,
    );
    return 'redeliver';
  }
}

function chainOf(handler: MessageHandler): MessageHandler[] {
  return [handler, ...(handler.next ? chainOf(handler.next) : [])];
}

function awaitsAcks(server: object): boolean {
  return server instanceof nestMicroservices().ServerRMQ && !Reflect.get(server, 'noAck');
}

async function endOf(result: Observable<unknown>): Promise<Ending> {
  const notices = await lastValueFrom(result.pipe(materialize(), toArray()));
  return { failed: notices.at(-1)!.kind === 'E', replay: from(notices).pipe(dematerialize()) };
}
