import { Body, Controller, Inject, Injectable, Post } from '@nestjs/common';
import { InjectRepository, TypeOrmModule } from '@nestjs/typeorm';
import {
  Idempotent,
  OnOutboxMessage,
  Outbox,
  type OutboxMessage,
  OutboxModule,
  Phases,
  Resumable,
} from 'payonce';
import { Column, Entity, PrimaryGeneratedColumn, Repository } from 'typeorm';
import { Provider } from '../phases/provider';
import { type AppSetup, startApp, type TestApp } from '../support/app';

/** The shop's one table. */
export const EFFECTS_TABLE = 'CREATE TABLE effects (id serial PRIMARY KEY, key text, what text)';

/** Something that the shop has done for a key. */
@Entity('effects')
export class Effect {
  @PrimaryGeneratedColumn() id!: number;
  @Column() key!: string;
  @Column() what!: string;
}

/** What lies outside the shop's instances, and is shared by them. */
export class World {
  provider = new Provider();
  /** Runs once, right after the next write of that name. */
  readonly after = new Map<string, () => unknown>();
}

/** Writes through an injected repository, and so knows nothing of the transaction around it. */
@Injectable()
export class Books {
  constructor(
    @InjectRepository(Effect) readonly effects: Repository<Effect>,
    private readonly world: World,
  ) {}

  async write(key: string, what: string): Promise<Effect> {
    const effect = await this.effects.save(this.effects.create({ key, what }));
    const interruption = this.world.after.get(what);
    this.world.after.delete(what);
    await interruption?.();
    return effect;
  }
}

@Controller()
class Checkout {
  @Inject() private readonly books!: Books;
  @Inject() private readonly phases!: Phases;
  @Inject() private readonly outbox!: Outbox;
  @Inject() private readonly world!: World;

  @Post('plain')
  @Idempotent()
  plain(@Body('key') key: string): Promise<Effect> {
    return this.books.write(key, 'plain');
  }

  @Post('transactional')
  @Idempotent({ transactional: true })
  transactional(@Body('key') key: string): Promise<Effect> {
    return this.books.write(key, 'transactional');
  }

  @Post('phases')
  @Idempotent()
  @Resumable('pay')
  async pay(@Body('key') key: string): Promise<Effect> {
    await this.phases.transaction('created', () => this.books.write(key, 'created'));
    await this.phases.call('charge', this.world.provider.charge);
    return this.phases.transaction('settled', async () => {
      await this.outbox.add({ topic: 'paid', key, payload: 'receipt' });
      return this.books.write(key, 'settled');
    });
  }

  @OnOutboxMessage('paid', { consumer: 'receipts' })
  receive({ key, payload }: OutboxMessage<string>): Promise<Effect> {
    return this.books.write(key!, payload);
  }
}

/** Starts an instance. The completer and the reaper are left to the test. */
export function startShop(world: World, setup: AppSetup): Promise<TestApp> {
  return startApp({
    ...setup,
    typeorm: { entities: [Effect], ...setup.typeorm },
    idempotency: { completer: false, reaper: false, ...setup.idempotency },
    imports: [
      TypeOrmModule.forFeature([Effect]),
      OutboxModule.forRoot({ intervalMs: 20, minDelayMs: 1, maxDelayMs: 5, maxAttempts: 3 }),
      ...(setup.imports ?? []),
    ],
    controllers: [Checkout, ...(setup.controllers ?? [])],
    providers: [Books, { provide: World, useValue: world }, ...(setup.providers ?? [])],
  });
}
