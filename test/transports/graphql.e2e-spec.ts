import { ApolloDriver } from '@nestjs/apollo';
import { ClassSerializerInterceptor, HttpException, UseInterceptors } from '@nestjs/common';
import {
  Args,
  createUnionType,
  Field,
  GqlExecutionContext,
  GraphQLModule,
  Int,
  Mutation,
  ObjectType,
  Query,
  ResolveField,
  Resolver,
} from '@nestjs/graphql';
import { Exclude } from 'class-transformer';
import { GraphQLError } from 'graphql';
import { Idempotent, Phases } from 'payonce';
import { map, tap } from 'rxjs';
import { DataSource } from 'typeorm';
import { startApp, type TestApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { until } from '../support/until';
import { tryToStart } from '../support/try-to-start';

@ObjectType()
class Charge {
  @Field(() => Int) id!: number;
  @Field(() => Int) amount!: number;
  @Field(() => Date) at!: Date;
  @Field(() => String, { nullable: true }) @Exclude() riskNote?: string;
}

@ObjectType()
class Refusal {
  @Field(() => String) reason!: string;
}

class Unlisted {
  @Exclude() riskNote = 'secret';
}

class InCents {
  constructor(private readonly charge: Charge) {}

  get amount() {
    return this.charge.amount * 100;
  }
}

const seen: unknown[] = [];
const Watched = UseInterceptors({
  intercept: (_, next) => next.handle().pipe(tap((it) => seen.push(it))),
});
const Verdict = createUnionType({ name: 'Verdict', types: () => [Charge, Refusal] as const });
const Amount = () => Args('amount', { type: () => Int });

let beforeCharge: () => unknown;
let gateway: (key: string) => unknown;

@Resolver()
@Idempotent()
class ChargesResolver {
  constructor(
    private readonly dataSource: DataSource,
    private readonly phases: Phases,
  ) {}

  @Query(() => Int)
  count() {
    return charges().then((all) => all.length);
  }

  @Mutation(() => Charge)
  @UseInterceptors(ClassSerializerInterceptor)
  async charge(
    @Amount() amount: number,
    @Args('idempotencyKey', { type: () => String, nullable: true }) _key?: string, // eslint-disable-line @typescript-eslint/no-unused-vars
  ) {
    await beforeCharge();
    const sql = 'INSERT INTO charges (amount) VALUES ($1) RETURNING id';
    const [{ id }] = await this.dataSource.query(sql, [amount]);
    return Object.assign(new Charge(), { id, amount, at: new Date(), riskNote: 'secret' });
  }

  @Mutation(() => Charge)
  @Idempotent({ fingerprint: () => 'any tip' })
  tip(@Amount() amount: number) {
    return this.charge(amount);
  }

  @Mutation(() => Verdict)
  @Watched
  @Idempotent({
    key: (_, context) => `order-${GqlExecutionContext.create(context).getArgs().amount}`,
  })
  verdict(@Amount() amount: number) {
    return this.charge(amount);
  }

  @Mutation(() => Charge)
  @UseInterceptors(ClassSerializerInterceptor)
  async unlisted() {
    await this.charge(1);
    return new Unlisted();
  }

  @Mutation(() => Charge)
  bare() {
    return this.unlisted();
  }

  @Mutation(() => Charge)
  @UseInterceptors({ intercept: (_, next) => next.handle().pipe(map((it) => new InCents(it))) })
  viewed() {
    return this.charge(5);
  }

  @Mutation(() => Charge)
  async pay(@Amount() amount: number) {
    const charge = await this.phases.transaction('opened', () => this.charge(amount));
    await this.phases.call('charge', ({ key }) => gateway(key));
    return charge;
  }

  @Mutation(() => Charge)
  @Idempotent({ transactional: true })
  async failAfter(@Amount() amount: number) {
    await this.charge(amount);
    throw new Error('broken');
  }
}

let database: TestDatabase;
let app: TestApp;

const start = () =>
  startApp({
    database,
    providers: [ChargesResolver],
    idempotency: { completer: false },
    imports: [
      GraphQLModule.forRoot({
        driver: ApolloDriver,
        autoSchemaFile: true,
        includeStacktraceInErrorResponses: false,
      }),
    ],
  });
const charges = async () =>
  (await app.dataSource.query('SELECT amount FROM charges ORDER BY id')).map((r: any) => r.amount);
const ask = async (query: string, key?: string, init?: object): Promise<any> =>
  (await app.post('/graphql', key, { query }, init)).json();
const codes = (result: any) => result.errors.map((error: any) => error.extensions.code);

const KEY = 'intent-0001';
const CHARGE = 'mutation { charge(amount: 5) { id amount at } }';

beforeAll(async () => {
  database = await createDatabase();
  app = await start();
  await app.dataSource.query('CREATE TABLE charges (id serial, amount int)');
});
afterAll(async () => {
  await app.close();
  await database.close();
});
beforeEach(async () => {
  beforeCharge = gateway = () => undefined;
  await app.dataSource.query('TRUNCATE charges, idempotency_keys, idempotency_phases');
});

describe('a mutation', () => {
  it.each([
    ['the header', CHARGE, KEY],
    [
      'an argument',
      `mutation { charge(amount: 5, idempotencyKey: "${KEY}") { id at } }`,
      undefined,
    ],
  ])('runs once for a key in %s', async (_, query, key) => {
    const first = await ask(query, key);
    expect(first.errors).toBeUndefined();
    expect(await ask(query, key)).toEqual(first);
    expect(await charges()).toEqual([5]);
  });

  it('is the same under another alias or selection, and another in another scope', async () => {
    await ask(CHARGE, KEY);
    const retry = await ask('mutation { __typename again: charge(amount: 5) { amount } }', KEY);
    expect(retry.data.again).toEqual({ amount: 5 });
    expect(await charges()).toEqual([5]);
    await ask(CHARGE, KEY, { headers: { 'x-account': 'other' } });
    expect(await charges()).toEqual([5, 5]);
  });

  it('keeps its class after a restart, without being listed', async () => {
    const query = 'mutation { verdict(amount: 700) { __typename ... on Charge { id at } } }';
    const first = await ask(query);
    await app.close();
    app = await start();
    expect(first.data.verdict.__typename).toBe('Charge');
    expect(await ask(query)).toEqual(first);
    expect(await charges()).toEqual([700]);
    expect(seen).toHaveLength(1);
  });

  it('never replays a field that the serializer hid', async () => {
    const query = 'mutation { charge(amount: 5) { riskNote } }';
    const hidden = { data: { charge: { riskNote: null } } };
    expect([await ask(query, KEY), await ask(query, KEY)]).toEqual([hidden, hidden]);
  });

  it('stores no such field, so the class that hid it need not be known', async () => {
    const query = 'mutation { unlisted { riskNote } }';
    const hidden = { data: { unlisted: { riskNote: null } } };
    expect([await ask(query, KEY), await ask(query, KEY)]).toEqual([hidden, hidden]);
    const [{ answer }] = await app.dataSource.query('SELECT answer FROM idempotency_keys');
    expect([answer.includes('secret'), await charges()]).toEqual([false, [1]]);
  });

  it('hides it in an answer that 0.1.0 stored before the serializer', async () => {
    const query = 'mutation { charge(amount: 5) { id riskNote } }';
    await ask(query, KEY);
    const value = '{"$":"class","name":"GraphQL Charge","v":{"id":7,"riskNote":"secret"}}';
    await app.dataSource.query('UPDATE idempotency_keys SET answer = $1', [
      Buffer.from(`\x01\x01{"value":${value}}`),
    ]);
    expect(await ask(query, KEY)).toEqual({ data: { charge: { id: 7, riskNote: null } } });
  });

  it('refuses the retry where it could only replay the value without its class', async () => {
    const query = 'mutation { bare { __typename } }';
    expect((await ask(query, KEY)).errors).toBeUndefined();
    expect(codes(await ask(query, KEY))).toEqual(['idempotency_answer_not_kept']);
    expect(await charges()).toEqual([1]);
  });

  it('passes the value through an interceptor again whose output cannot be stored', async () => {
    const query = 'mutation { viewed { amount } }';
    const viewed = { data: { viewed: { amount: 500 } } };
    expect([await ask(query, KEY), await ask(query, KEY)]).toEqual([viewed, viewed]);
    expect(await charges()).toEqual([5]);
  });

  it('resumes its phases after an unknown call', async () => {
    const keys: string[] = [];
    gateway = (key) => {
      if (keys.push(key) === 1) throw new Error('timeout');
    };
    const query = 'mutation { pay(amount: 9) { amount } }';
    expect(codes(await ask(query, KEY))).toEqual(['idempotency_outcome_unknown']);
    expect(await ask(query, KEY)).toEqual({ data: { pay: { amount: 9 } } });
    expect(keys).toEqual([keys[0], keys[0]]);
    expect(await charges()).toEqual([9]);
  });

  it('rolls back with "transactional"', async () => {
    const result = await ask('mutation { failAfter(amount: 5) { id } }', KEY);
    expect(result.errors[0].message).toBe('broken');
    expect(await charges()).toEqual([]);
  });

  it('leaves the queries of its class alone', async () => {
    expect(await ask('{ count }')).toEqual({ data: { count: 0 } });
  });
});

describe('errors', () => {
  it('carry the code in their extensions', async () => {
    expect(codes(await ask(CHARGE))).toEqual(['idempotency_key_missing']);
    expect(codes(await ask(CHARGE, 'short'))).toEqual(['idempotency_key_invalid']);

    const gate = Promise.withResolvers<void>();
    let entered = false;
    beforeCharge = () => ((entered = true), gate.promise);
    const first = ask(CHARGE, KEY);
    await until(() => entered);
    expect((await ask(CHARGE, KEY)).errors[0].extensions).toEqual({
      code: 'idempotency_key_in_use',
      status: 409,
      retryAfterSeconds: 1,
    });
    gate.resolve();
    await first;
    expect(codes(await ask(CHARGE.replace('5', '6'), KEY))).toEqual(['idempotency_key_reused']);
    expect(await charges()).toEqual([5]);
  });

  it.each([
    ['a GraphQLError', new GraphQLError('Declined', { extensions: { code: 'NO', status: 402 } })],
    ['an HttpException', new HttpException({ statusCode: 402, message: 'Declined' }, 402)],
  ])('are replayed when %s is final', async (_, error) => {
    beforeCharge = () => Promise.reject(error);
    const first = await ask(CHARGE, KEY);
    beforeCharge = () => undefined;
    expect(first.errors[0]).toMatchObject({ message: 'Declined', extensions: { status: 402 } });
    expect(await ask(CHARGE, KEY)).toEqual(first);
    expect(await charges()).toEqual([]);
  });

  it('are not saved when they name no status', async () => {
    beforeCharge = () => Promise.reject(new GraphQLError('Busy', { extensions: { code: 'BUSY' } }));
    expect(codes(await ask(CHARGE, KEY))).toEqual(['BUSY']);
    beforeCharge = () => undefined;
    await ask(CHARGE, KEY);
    expect(await charges()).toEqual([5]);
  });
});

describe('two mutations under one header', () => {
  const both = 'mutation { a: charge(amount: 5) { id } b: charge(amount: 5) { id } }';

  it.each([both, 'mutation { ...F } fragment F on Mutation ' + both.slice('mutation'.length)])(
    'are two operations: %s',
    async (query) => {
      const first = await ask(query, KEY);
      expect(await ask(query.replaceAll(' ', '\n'), KEY)).toEqual(first);
      expect(await charges()).toEqual([5, 5]);
    },
  );

  it('are each compared by their own fingerprint', async () => {
    const query = 'mutation ($n: Int!) { tip(amount: $n) { id } charge(amount: $n) { id } }';
    const send = async (n: number): Promise<any> =>
      (await app.post('/graphql', KEY, { query, variables: { n } })).json();
    expect((await send(5)).errors).toBeUndefined();
    expect((await send(6)).errors).toMatchObject([
      { path: ['charge'], extensions: { code: 'idempotency_key_reused' } },
    ]);
    expect(await charges()).toEqual([5, 5]);
  });

  it('go on with the one that failed', async () => {
    let calls = 0;
    beforeCharge = () => ++calls === 2 && Promise.reject(new Error('broken'));
    await ask(both, KEY);
    expect(await charges()).toEqual([5]);
    expect((await ask(both, KEY)).errors).toBeUndefined();
    expect(await charges()).toEqual([5, 5]);
  });

  it.each([both.replace('a:', 'c:'), CHARGE])('do not run again as %s', async (retry) => {
    await ask(both, KEY);
    expect(codes(await ask(retry, KEY))).toEqual(['idempotency_key_reused']);
    expect(await charges()).toEqual([5, 5]);
  });
});

describe('setting up', () => {
  it.each(['useClass', 'useFactory'])('refuses a resolver that %s leaves bare', async (how) => {
    @Resolver()
    class Bare {
      @Mutation(() => Int)
      @Idempotent()
      refund() {}
    }
    const provider: any = { provide: Bare, [how]: how === 'useClass' ? Bare : () => new Bare() };
    await expect(tryToStart(app.dataSource, { providers: [provider] })).rejects.toThrow(
      'cannot protect Bare',
    );
  });

  it('refuses a field resolver, around which Nest runs no interceptor', async () => {
    @Resolver(() => Charge)
    class Fields {
      @ResolveField(() => Int)
      @Idempotent()
      refund() {}
    }
    await expect(tryToStart(app.dataSource, { providers: [Fields] })).rejects.toThrow(
      'Fields.refund would protect nothing',
    );
  });
});
