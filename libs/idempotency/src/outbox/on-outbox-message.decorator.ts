import { IdempotencySetupError } from '../core/errors';
import { CONSUMER, requireConsumer } from '../inbox/event-id';
import { BOOLEAN, checkOptions, type Rules } from '../core/option-rules';
import { TOPIC } from './message';

/** The metadata key under which a method carries its subscriptions. */
export const SUBSCRIPTIONS = 'payonce:outbox-subscriptions';

/** The options of `@OnOutboxMessage`. */
export interface OnOutboxMessageOptions {
  /** Each consumer gets a message once. Stored: keep it when the method is renamed. */
  consumer: string;
  /** With `false` the method runs as an operation, not in a transaction, and may use `Phases`. */
  transactional?: boolean;
}

/** One use of the decorator. */
export type Subscription = Required<OnOutboxMessageOptions> & { topic: string };

const RULES: Rules<OnOutboxMessageOptions> = { consumer: CONSUMER, transactional: BOOLEAN };

/** Calls the method with each `OutboxMessage` of a topic. If it throws, it is called again later. */
export function OnOutboxMessage(topic: string, options: OnOutboxMessageOptions): MethodDecorator {
  if (!TOPIC.accepts(topic)) {
    throw new IdempotencySetupError(`The topic of @OnOutboxMessage must be ${TOPIC.expected}.`);
  }
  const place = `@OnOutboxMessage('${topic}')`;
  requireConsumer(place, options);
  const subscription = { topic, transactional: true, ...checkOptions(place, options, RULES) };
  return (_target, _property, { value: method }: PropertyDescriptor) => {
    const others = (Reflect.getMetadata(SUBSCRIPTIONS, method as object) ?? []) as Subscription[];
    Reflect.defineMetadata(SUBSCRIPTIONS, [...others, subscription], method as object);
  };
}
