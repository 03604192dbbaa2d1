import { Inbox, OnOutboxMessage, Outbox, type OutboxMessage, OutboxModule } from 'payonce';
import { Injectable } from '@nestjs/common';
import { Column, Entity, type EntityManager, PrimaryGeneratedColumn } from 'typeorm';
import { asBystander, type Rig, useRig } from '../phases/rig';
import type { AppSetup } from '../support/app';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';

/** A row of the rig's table. */
@Entity('effects')
export class Effect {
  @PrimaryGeneratedColumn() id!: number;
  @Column('text') key!: string;
  @Column('text') what!: string;
}

/** Takes the messages of the topic `paid`. */
@Injectable()
export class Receipts {
  readonly keys: string[] = [];

  @OnOutboxMessage('paid', { consumer: 'receipts' })
  receive({ payload }: OutboxMessage<string>): void {
    this.keys.push(payload);
  }
}

/** Runs `work` in one of the library's transactions, under the rig's key or the given one. */
export type Unit = (work: (manager: EntityManager) => unknown, key?: string) => Promise<unknown>;

/** For suites that need a second connection, which the embedded database lacks. */
export const describeOnServer = HAS_SERVER ? describe : describe.skip;

/** A rig with the entity and the outbox. */
export function useShop(setup: Partial<AppSetup> = {}): Rig {
  return useRig({
    ...setup,
    typeorm: { entities: [Effect], ...setup.typeorm },
    imports: [OutboxModule.forRoot({ intervalMs: 20, minDelayMs: 1, maxDelayMs: 20 })],
    providers: [Receipts, ...(setup.providers ?? [])],
  });
}

/** The three kinds of transaction that the library opens, for `describe.each`. */
export function unitsOf(rig: Rig): [string, Unit][] {
  return [
    [
      'a phase',
      (work, key = rig.key) => rig.run(() => rig.phases.transaction('work', work), { key }),
    ],
    [
      'a transactional handler',
      (work, key = rig.key) =>
        rig.run(() => work(rig.dataSource.manager), { key, transactional: true }),
    ],
    ['the inbox', (work, id = rig.key) => rig.get(Inbox).once({ consumer: 'tests', id }, work)],
  ];
}

/** Adds a message for `Receipts`. */
export function addReceipt(rig: Rig): Promise<string> {
  return rig.get(Outbox).add({ topic: 'paid', payload: rig.key });
}

/** How many messages have committed for the rig's key, once the relay has delivered all. */
export async function receiptsOf(rig: Rig): Promise<number> {
  const waiting = (): Promise<unknown[]> =>
    asBystander(() => rig.dataSource.query('SELECT FROM idempotency_outbox'));
  await until(async () => (await waiting()).length === 0);
  return rig.get(Receipts).keys.filter((key) => key === rig.key).length;
}

/** Throws, as a bug in the application would. */
export function fail(): never {
  throw new Error('Undone');
}
