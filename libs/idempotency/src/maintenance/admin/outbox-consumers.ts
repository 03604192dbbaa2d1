import { Injectable } from '@nestjs/common';
import { Database } from '../../postgres/database';
import { IdempotencyAdminError } from './admin-error';

/** Relays wait while copies are deleted, so a large backlog goes in many short steps. */
const COPIES_PER_STEP = 1000;

const LIST = `SELECT consumer, nullif(topic, '') AS topic, registered_at AS "registeredAt",
    running_until > now() AS running, (
      SELECT count(*) FROM public.idempotency_outbox_copies
      WHERE consumer = c.consumer AND subscription = c.topic
    ) AS waiting
  FROM public.idempotency_outbox_consumers c ORDER BY c.consumer, c.topic`;

const RETIRE = `SELECT outcome, discarded FROM public.idempotency_outbox_retire($1, $2, $3)`;

/** A consumer's registration for one topic. */
export interface OutboxConsumer {
  consumer: string;
  /** Null for the option `publish`, which gets every topic. */
  topic: string | null;
  registeredAt: Date;
  /** Whether an instance has run it within the last `leaseMs`. */
  running: boolean;
  /** How many copies of messages are kept for it, dead letters included. */
  waiting: number;
}

interface Step {
  outcome: 'not_found' | 'running' | 'more' | 'retired';
  discarded: number;
}

/** The consumers for which the outbox keeps messages. */
@Injectable()
export class OutboxConsumers {
  constructor(private readonly database: Database) {}

  /** One entry for each consumer and topic, by name. */
  list(): Promise<OutboxConsumer[]> {
    return this.database.querySlowly<OutboxConsumer>(LIST);
  }

  /** Forgets a consumer that no longer runs, or one of its topics, and deletes what waits for it. */
  async retire(
    consumer: string,
    { topic }: { topic?: string } = {},
  ): Promise<{ discarded: number }> {
    let discarded = 0;
    let step: Step;
    do {
      [step] = await this.database.querySlowly<Step>(RETIRE, [consumer, topic, COPIES_PER_STEP]);
      discarded += step.discarded;
    } while (step.outcome === 'more');

    if (step.outcome === 'retired') return { discarded };
    throw step.outcome === 'running'
      ? new IdempotencyAdminError(
          'in_use',
          'An instance still runs this consumer. Deploy without it, wait for "leaseMs" (30 seconds by default), and retire it then.',
        )
      : new IdempotencyAdminError('not_found', 'No such consumer is registered.');
  }
}
