import { HttpException } from '@nestjs/common';
import { Completer, IdempotencyAdmin, Outbox, Relay } from 'payonce';
import type { TestApp } from '../support/app';
import { until } from '../support/until';
import { Interruptions, type Order, Payments, Receipt, send } from './application';

const fail = (): Promise<never> => Promise.reject(new Error('socket hang up'));
const decline = (): Promise<never> => Promise.reject(new HttpException({ declined: true }, 402));

/** Brings the operations and events of one scope into every state, through the public interface. */
export class States {
  private readonly admin: IdempotencyAdmin;
  private readonly interruptions: Interruptions;
  private readonly payments: Payments;

  constructor(
    private readonly app: TestApp,
    private readonly scope: string,
  ) {
    this.admin = app.nest.get(IdempotencyAdmin);
    this.interruptions = app.nest.get(Interruptions);
    this.payments = app.nest.get(Payments);
  }

  /** Before the unfinished ones, which the completer would take too. */
  async finished(): Promise<void> {
    await this.request('json', 'erased');
    await this.admin.erase(this.scope);
    await this.request('json', 'answered');
    await this.request('text', 'answered with headers');
    await this.request('json', 'declined', 'ran', decline);
    await this.request('large', 'too large');
    await this.request('brief', 'expired');
    await this.request('card', 'closed', 'charged', fail);
    await this.admin.close(this.nameOf('closed'));

    await this.request('card', 'completed', 'charged', fail);
    await this.complete('completed');
    await this.request('card', 'completed with a decline', 'reserved', fail);
    this.interruptions.after.set('reserved', decline);
    await this.complete('completed with a decline');
    await this.request('json', 'timed out', 'ran', () => this.interruptions.timeout.next());
    await until(async () => !(await this.admin.find(this.nameOf('timed out')))!.running);

    await this.payments.job(this.order('job'));
    this.interruptions.after.set('ran', decline);
    await this.payments.job(this.order('declined job')).catch(() => undefined);
  }

  async unfinished(): Promise<void> {
    await this.request('json', 'released', 'ran', fail);
    await this.request('card', 'call unknown', 'charged', fail);
    await this.request('card', 'call recorded', 'settled', fail);
    await this.request('bank', 'call to inquire', 'charged', fail);
    await this.request('no-entry', 'without an entry', 'charged', fail);

    await this.request('card', 'parked', 'charged', fail);
    await this.age('parked', '6 hours');
    await this.request('card', 'parked');

    await this.request('card', 'call never made', 'charged', fail);
    await this.app.dataSource.query(
      `DELETE FROM effects WHERE scope = $1 AND key = 'call never made' AND what = 'charged'`,
      [this.scope],
    );
    await this.age('call never made', '6 hours');
    await this.admin.resolve(this.nameOf('call never made'), 'charge', { status: 'never_made' });

    await this.leaveRunning('json', 'running', 'ran');
    await this.leaveRunning('card', 'running a call', 'charged');
  }

  /** Before the waiting messages, which the relay would deliver. */
  async deadLetter(): Promise<void> {
    await this.add('dead letter', 'dead');
    await this.add('dead letter', 'held back');
    this.interruptions.after.set('dead 2026', fail);
    await this.app.nest.get(Relay).runOnce();
  }

  async events(): Promise<void> {
    await this.payments.event(this.order('event'));
    await this.add('messages', 'first');
    await this.add('messages', 'second');
  }

  private async request(
    route: string,
    key: string,
    effect?: string,
    then?: () => unknown,
  ): Promise<void> {
    if (effect) this.interruptions.after.set(effect, then!);
    await (await send(this.app, route, this.order(key))).text();
  }

  /** As if its process had died there. */
  private leaveRunning(route: string, key: string, effect: string): Promise<void> {
    return new Promise((reached, failed) => {
      this.request(route, key, effect, () => new Promise(() => reached())).catch(failed);
    });
  }

  private async complete(key: string): Promise<void> {
    await this.admin.retry(this.nameOf(key));
    await this.app.nest.get(Completer).runOnce();
  }

  private async age(key: string, by: string): Promise<void> {
    await this.app.dataSource.query(
      `UPDATE idempotency_phases SET recorded_at = recorded_at - $3::interval
       WHERE scope = $1 AND key = $2`,
      [this.scope, this.nameOf(key).key, by],
    );
  }

  private async add(key: string, name: string): Promise<void> {
    const payload = { ...this.order(key), receipt: new Receipt() };
    const message = { topic: 'paid', key: `${this.scope} ${key}`, payload, headers: { name } };
    await this.app.dataSource.transaction(() => this.app.nest.get(Outbox).add(message));
  }

  private order(key: string): Order {
    return { scope: this.scope, key };
  }

  private nameOf(key: string): Order {
    return this.order(`key of ${key}`);
  }
}
