// An application as a user writes it. It is copied out of the checkout, and built there.
import { Body, Controller, type INestApplication, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { InjectRepository, TypeOrmModule } from '@nestjs/typeorm';
import { IdempotencyModule, Idempotent, Phases } from 'payonce';
import { embeddedDatabase } from 'payonce/testing';
import { Column, Entity, PrimaryGeneratedColumn, Repository } from 'typeorm';

@Entity()
export class Payment {
  @PrimaryGeneratedColumn()
  id!: number;

  @Column()
  reference!: string;
}

@Controller('payments')
class PaymentsController {
  constructor(
    private readonly phases: Phases,
    @InjectRepository(Payment) private readonly payments: Repository<Payment>,
  ) {}

  @Post()
  @Idempotent()
  create(@Body('reference') reference: string): Promise<Payment> {
    return this.phases.transaction('created', () => this.payments.save({ reference }));
  }
}

@Module({ imports: [TypeOrmModule.forFeature([Payment])], controllers: [PaymentsController] })
class AppModule {}

/** Listens on loopback, with the database in `DATABASE_URL` or else an embedded one. */
export async function start(): Promise<{ app: INestApplication; stop: () => Promise<void> }> {
  const url = process.env.DATABASE_URL;
  const embedded = url ? undefined : await embeddedDatabase();
  const database = embedded?.options ?? { type: 'postgres', url };
  const imports = [
    TypeOrmModule.forRoot({ ...database, entities: [Payment], synchronize: true }),
    IdempotencyModule.forRoot({ scope: () => 'account' }),
  ];
  const app = await NestFactory.create({ module: AppModule, imports }, { logger: ['error'] });
  await app.listen(0, '127.0.0.1');
  return { app, stop: () => app.close().then(() => embedded?.close()) };
}
