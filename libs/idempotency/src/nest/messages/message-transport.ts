import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  Logger,
  type OnModuleInit,
} from '@nestjs/common';
import { defer, lastValueFrom, mergeAll, type Observable, toArray } from 'rxjs';
import { describeError, IdempotencySetupError } from '../../core/errors';
import { IdempotencyException } from '../exceptions';
import { fingerprintOf } from '../../core/fingerprint';
import { checkKey, checkScope } from '../../core/key';
import type { OperationRequest } from '../../core/operation';
import { type HandlerSettings, Settings } from '../settings';
import { type Handler, Handlers } from '../handlers';
import { nestMicroservices } from '../optional-packages';
import { ValueHandlers } from '../value-handlers';
import { headerOf, type MessageContext, patternOf } from './envelope';
import { fateOf } from './event-fate';
import { RabbitmqShare } from './rabbitmq-share';
import { RPC_ERRORS } from './rpc-errors';

/** Runs `@MessagePattern` and `@EventPattern` handlers as operations. */
@Injectable()
export class MessageTransport implements OnModuleInit {
  private readonly logger = new Logger('Idempotency');

  constructor(
    private readonly settings: Settings,
    private readonly handlers: Handlers,
    private readonly values: ValueHandlers,
  ) {}

  onModuleInit(): void {
    refuseRivals(this.handlers.all());
  }

  /** Replays the message's replies or error, or runs its handler, or refuses it. */
  handle(context: ExecutionContext, next: CallHandler, handler: Handler): Observable<unknown> {
    return handler.listener!.isEvent
      ? defer(() => this.consume(context, next, handler))
      : defer(() => this.reply(context, next, handler)).pipe(mergeAll());
  }

  /** A handler that returns an observable replies several times, so the answer is a list. */
  private async reply(
    context: ExecutionContext,
    next: CallHandler,
    handler: Handler,
  ): Promise<unknown[]> {
    try {
      const request = await this.read(context, handler, handler.settings);
      return await this.values.run(request, RPC_ERRORS, () =>
        lastValueFrom(next.handle().pipe(toArray())),
      );
    } catch (error) {
      throw this.values.present(error, RPC_ERRORS);
    }
  }

  private async consume(
    context: ExecutionContext,
    next: CallHandler,
    handler: Handler,
  ): Promise<void> {
    const { KafkaContext, KafkaRetriableException } = nestMicroservices();
    const envelope = context.switchToRpc().getContext<object>();
    const share = RabbitmqShare.of(envelope);
    const onKafka = envelope instanceof KafkaContext;
    const commit = async (): Promise<void> => {
      const settings = share || onKafka ? handler.settings : this.outwaiting(handler.settings);
      await this.values.run(await this.read(context, handler, settings), RPC_ERRORS, async () => {
        await lastValueFrom(next.handle(), { defaultValue: undefined });
        share?.throwIfRefused();
      });
    };
    try {
      await (share ? share.decide(commit, fateOf) : commit());
    } catch (error) {
      const fate = share?.fate ?? fateOf(error);
      if (fate === 'done') return;
      const presented = this.values.present(error, RPC_ERRORS);
      const comesBack = fate === 'redeliver' && (share || onKafka);
      // Nest logs no RpcException, and an event has no caller to tell.
      if (!comesBack)
        this.logger.error(`${handler.name} gave up an event. ${describeError(error)}`);
      throw onKafka && comesBack && error instanceof IdempotencyException
        ? new KafkaRetriableException(error.message)
        : presented;
    }
  }

  /** Where no broker would bring an event back, it waits for as long as a key can be in use. */
  private outwaiting(settings: HandlerSettings): HandlerSettings {
    const waitMs = Math.max(settings.waitMs, this.settings.maxRunMs + settings.leaseMs);
    return { ...settings, waitMs };
  }

  private async read(
    context: ExecutionContext,
    { listener }: Handler,
    settings: HandlerSettings,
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

/** Nest gives an event to all its handlers, and one would be taken for the other's duplicate. */
function refuseRivals(handlers: Handler[]): void {
  const subscriptions = handlers.flatMap((handler) =>
    handler.listener?.isEvent ? handler.listener.patterns.map((on) => ({ ...handler, on })) : [],
  );
  for (const [pattern, rivals] of Map.groupBy(subscriptions, ({ on }) => on)) {
    if (new Set(rivals.map(({ settings }) => settings.scope)).size === rivals.length) continue;
    throw new IdempotencySetupError(
      `${rivals.map(({ name }) => name).join(' and ')} handle the event ${pattern} under one scope, so only one of them would run. Give each its own: @Idempotent({ scope: (event) => \`mailer:\${event.accountId}\` }).`,
    );
  }
}
