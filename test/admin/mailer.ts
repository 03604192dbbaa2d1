import { Injectable } from '@nestjs/common';
import { OnOutboxMessage, Outbox, type OutboxMessage, OutboxModule, Relay } from 'payonce';
import type { TestApp } from '../support/app';

/** Receives the topic `mail`. */
@Injectable()
export class Mailer {
  readonly sent: string[] = [];
  broken = false;

  @OnOutboxMessage('mail', { consumer: 'mailer' })
  send({ payload }: OutboxMessage<{ to: string }>): void {
    if (this.broken) throw new Error('No such template');
    this.sent.push(payload.to);
  }
}

/** Gives an application an outbox whose relay runs only by hand, and gives up after one failure. */
export const WITH_MAILER = {
  imports: [OutboxModule.forRoot({ relay: false, maxAttempts: 1 })],
  providers: [Mailer],
};

/** Adds a message, and resolves to its id. */
export function addMail({ nest, dataSource }: TestApp, to: string, key?: string): Promise<string> {
  return dataSource.transaction(() =>
    nest.get(Outbox).add({ topic: 'mail', key, payload: { to } }),
  );
}

/** Runs the relay, and resolves to the addresses that it has delivered to. */
export async function relay({ nest }: TestApp, { broken = false } = {}): Promise<string[]> {
  const mailer = Object.assign(nest.get(Mailer), { broken });
  while ((await nest.get(Relay).runOnce()) > 0);
  return mailer.sent.splice(0);
}
