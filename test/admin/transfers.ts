import { Body, Controller, Injectable, Post } from '@nestjs/common';
import { Completer, Idempotent, IdempotencyAdmin, Phases, Resumable } from 'payonce';
import { DataSource } from 'typeorm';
import { type AppSetup, startApp, type TestApp } from '../support/app';

/** What a client asks for. */
export interface Order {
  to: string;
}

/** A bank without idempotency keys: every send that reaches it moves money. */
@Injectable()
export class Bank {
  readonly ledger: { id: string; key: string; to: string }[] = [];
  fault?: 'lose_request' | 'lose_response';
  /** Sends wait for this. */
  gate?: Promise<void>;
  timeoutMs = 60_000;
  settleMs?: number;

  async send(key: string, to: string): Promise<{ id: string }> {
    await this.gate;
    if (this.fault === 'lose_request') throw new Error(`No route to the bank of ${to}`);
    const id = `tr_${this.ledger.length + 1}`;
    this.ledger.push({ id, key, to });
    if (this.fault === 'lose_response') throw new Error('The socket hung up');
    return { id };
  }
}

/** An unknown call of these routes is parked by its next attempt, because the bank keeps no key. */
@Controller()
@Idempotent()
export class TransfersController {
  constructor(
    private readonly phases: Phases,
    private readonly bank: Bank,
    private readonly dataSource: DataSource,
  ) {}

  /** It has no phases, so a fault of the bank's interrupts it. */
  @Post('tips')
  async tip(@Body() { to }: Order): Promise<object> {
    await this.dataSource.query('INSERT INTO transfers (payee) VALUES ($1)', [to]);
    return this.bank.send('', to);
  }

  @Post('transfers')
  create(@Body() order: Order): Promise<object> {
    return this.resumably(order);
  }

  @Post('transfers-without-entry')
  createWithoutEntry(@Body() order: Order): Promise<object> {
    return this.transfer(order);
  }

  @Resumable('transfer')
  resumably(order: Order): Promise<object> {
    return this.transfer(order);
  }

  private async transfer({ to }: Order): Promise<object> {
    const { phases, bank } = this;
    const row = await phases.transaction('opened', async (manager) => {
      const sql = 'INSERT INTO transfers (payee) VALUES ($1) RETURNING id, payee';
      return (await manager.query<{ id: number }[]>(sql, [to]))[0];
    });
    const sent = await phases.call('send', ({ key }) => bank.send(key, to), {
      keyLifetimeMs: 1,
      timeoutMs: bank.timeoutMs,
      settleMs: bank.settleMs,
    });
    await phases.transaction('booked', async (manager) => {
      await manager.query('UPDATE transfers SET bank_id = $1 WHERE id = $2', [sent.id, row.id]);
    });
    return { to, bankId: sent.id };
  }
}

/** An application whose operations a test can get stuck. Its completer runs only by hand. */
export interface TransfersApp extends TestApp {
  bank: Bank;
  admin: IdempotencyAdmin;
  completer: Completer;
  /** Leaves an operation of the scope `account` parked, with an unknown call. */
  park(key: string, fault?: Bank['fault'], path?: string): Promise<void>;
  /** Leaves an operation interrupted after a write. */
  interrupt(key: string, scope?: string): Promise<void>;
  /** The `bank_id` of each row. */
  booked(): Promise<(string | null)[]>;
}

/** The order that `park` sends. */
export const ORDER: Order = { to: 'Ada Lovelace' };

/** Starts the application. */
export async function startTransfers(setup: AppSetup): Promise<TransfersApp> {
  const app = await startApp({
    ...setup,
    controllers: [TransfersController],
    providers: [Bank, ...(setup.providers ?? [])],
    idempotency: { completer: false, ...setup.idempotency },
  });
  const { nest, dataSource } = app;
  await dataSource.query(
    'CREATE TABLE IF NOT EXISTS transfers (id serial, payee text, bank_id text)',
  );
  const bank = nest.get(Bank);
  const admin = nest.get(IdempotencyAdmin);
  return {
    ...app,
    bank,
    admin,
    completer: nest.get(Completer),
    async park(key, fault = 'lose_response', path = '/transfers') {
      bank.fault = fault;
      await app.post(path, key, ORDER);
      await app.post(path, key, ORDER);
      bank.fault = undefined;
      const { state } = (await admin.find({ scope: 'account', key }))!;
      if (state !== 'parked') throw new Error(`The operation is ${state}, not parked.`);
    },
    async interrupt(key, scope = 'account') {
      bank.fault = 'lose_request';
      await app.post('/tips', key, ORDER, { headers: { 'x-account': scope } });
      bank.fault = undefined;
    },
    async booked() {
      const sql = 'SELECT bank_id FROM transfers ORDER BY id';
      const rows = await dataSource.query<{ bank_id: string | null }[]>(sql);
      return rows.map((row) => row.bank_id);
    },
  };
}
