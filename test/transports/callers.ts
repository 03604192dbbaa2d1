import { ApolloDriver } from '@nestjs/apollo';
import {
  type ArgumentsHost,
  type CallHandler,
  Catch,
  Controller,
  type ExecutionContext,
  HttpException,
  Injectable,
  Post,
  type Type,
  UseFilters,
  UseInterceptors,
} from '@nestjs/common';
import { Field, GraphQLModule, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import {
  type ClientProxy,
  ClientProxyFactory,
  MessagePattern,
  Transport,
} from '@nestjs/microservices';
import type { Response } from 'express';
import { GraphQLError } from 'graphql';
import { randomUUID } from 'node:crypto';
import { Completer, Idempotent, type IdempotentOptions, Resumable } from 'payonce';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import { BY_HAND, Rig, SCOPE } from '../phases/rig';
import type { AppSetup } from '../support/app';
import { createDatabase } from '../support/database';
import { freePort } from '../support/free-port';

/** The ways in that have interceptors and filters. */
export const TRANSPORTS = ['express', 'fastify', 'graphql', 'message'] as const;

/** All ways in. */
export const WAYS = [...TRANSPORTS, 'run'] as const;

/** What a caller learns, whichever way it took. A success has the status 200. */
export interface Told {
  status: number;
  code?: string;
  value?: unknown;
}

/** An error that only the application's filter gives a status. */
export class DomainError extends Error {
  constructor(readonly becomes: number) {
    super('Refused');
  }
}

/** What every handler may return. */
@ObjectType()
export class Receipt {
  @Field(() => Int) id!: number;
}

type Output = Observable<unknown> | Promise<Observable<unknown>>;

/** An error in any transport's shape. */
interface Failure {
  statusCode?: number;
  status?: unknown;
  code?: string;
}

interface GraphqlResult {
  data: { answer: unknown };
  errors?: { extensions: Failure }[];
}

/** What a test makes the application do. */
export const script = {} as {
  scope: string;
  handler: () => unknown;
  /** The body of the `@Resumable` method. */
  method: () => unknown;
  interceptor: (next: CallHandler<Receipt>) => Output;
};

@Injectable()
class Checkout {
  @Resumable('checkout')
  run(): unknown {
    return script.method();
  }
}

class Outer {
  intercept(_: ExecutionContext, next: CallHandler<Receipt>): Output {
    return script.interceptor(next);
  }
}

@Catch(DomainError, HttpException)
class Filter {
  catch(error: DomainError | HttpException, host: ArgumentsHost): unknown {
    const status = error instanceof DomainError ? error.becomes : error.getStatus();
    const body = { statusCode: status, status, code: (error as { code?: string }).code };
    if (host.getType() === 'rpc') return throwError(() => body);
    if (host.getType() !== 'http') return new GraphQLError('Refused', { extensions: body });
    return host.getArgByIndex<Response>(1).status(status).send(body);
  }
}

const VARIANTS = {
  plain: {},
  transactional: { transactional: true },
  brief: { retentionMs: 3_600_000 },
} satisfies Record<string, IdempotentOptions>;

/** Which options the handler has. */
export type Variant = keyof typeof VARIANTS;

/** A class with one handler for each variant. */
function handlers(kind: ClassDecorator, listen: (name: string) => MethodDecorator): Type {
  @kind
  @UseInterceptors(Outer)
  @UseFilters(Filter)
  class Handlers {
    @listen('plain') @Idempotent(VARIANTS.plain) plain(): unknown {
      return script.handler();
    }
    @listen('transactional') @Idempotent(VARIANTS.transactional) transactional(): unknown {
      return script.handler();
    }
    @listen('brief') @Idempotent(VARIANTS.brief) brief(): unknown {
      return script.handler();
    }
  }
  return Handlers;
}

@Resolver()
class RootQuery {
  @Query(() => Int) one(): number {
    return 1;
  }
}

/** An application with one way in, whose handler does what `script` says. */
export class Caller extends Rig {
  /** The errors that the application has logged during this test. */
  readonly logged: string[] = [];
  private client?: ClientProxy;

  constructor(private readonly way: (typeof WAYS)[number]) {
    super();
  }

  async open(): Promise<void> {
    const logger = {
      log() {},
      warn() {},
      error: (line: unknown) => this.logged.push(String(line)),
    };
    const parts = await this.parts();
    await this.start(await createDatabase(), {
      ...parts,
      nest: { logger },
      providers: [Checkout, ...(parts.providers ?? [])],
      idempotency: { scope: () => script.scope, completer: BY_HAND },
    });
    await this.app.nest.startAllMicroservices();
  }

  async close(): Promise<void> {
    await this.client?.close();
    await this.app.close();
    await this.database.close();
  }

  /** Calls the `@Resumable` method. */
  readonly checkout = (): unknown => this.get(Checkout).run();

  /** Lets the completer's wait pass, and runs it. Resolves to how many operations it took. */
  async complete(): Promise<number> {
    await this.age(900_000);
    return this.get(Completer).runOnce();
  }

  /** Sends the test's key, with a request that `intent` tells from others. */
  async send(variant: Variant = 'plain', intent = 1): Promise<Told> {
    const { key, way } = this;
    const failure = (error: Failure): Told => ({
      status: error.statusCode ?? (Number(error.status) || 500),
      code: error.code,
    });
    const success = (value: unknown): Told => ({ status: 200, value });
    if (way === 'run') {
      const options = { ...VARIANTS[variant], scope: script.scope, fingerprint: intent };
      return this.run(script.handler, options).then(success, failure);
    }
    if (way === 'message') {
      const replies = this.client!.send(variant, { idempotencyKey: key, intent });
      return lastValueFrom(replies).then(success, failure);
    }
    if (way === 'graphql') {
      const query = `mutation { answer: ${intent === 1 ? variant : 'transactional'} { id } }`;
      const response = await this.app.post('/graphql', key, { query });
      const { data, errors } = (await response.json()) as GraphqlResult;
      return errors ? failure(errors[0].extensions) : success(data.answer);
    }
    const response = await this.app.post(`/${variant}`, key, { intent });
    return (response.ok ? success : failure)((await response.json()) as Failure);
  }

  private async parts(): Promise<Partial<AppSetup>> {
    const { way } = this;
    if (way === 'run') return {};
    if (way === 'graphql') {
      return {
        providers: [handlers(Resolver(), () => Mutation(() => Receipt)), RootQuery],
        imports: [GraphQLModule.forRoot({ driver: ApolloDriver, autoSchemaFile: true })],
      };
    }
    if (way !== 'message') return { platform: way, controllers: [handlers(Controller(), Post)] };
    const options = { host: '127.0.0.1', port: await freePort() };
    this.client = ClientProxyFactory.create({ transport: Transport.TCP, options });
    return {
      controllers: [handlers(Controller(), MessagePattern)],
      configure: (nest) => nest.connectMicroservice({ transport: Transport.TCP, options }),
    };
  }
}

/** A caller for the tests of the enclosing `describe`. Each gets a new key and empty tables. */
export function useCaller(way: (typeof WAYS)[number]): Caller {
  const caller = new Caller(way);
  beforeAll(() => caller.open());
  afterAll(() => caller.close());
  beforeEach(async () => {
    caller.key = randomUUID();
    caller.logged.length = 0;
    script.scope = SCOPE;
    script.handler = caller.checkout;
    script.interceptor = (next) => next.handle();
    await caller.dataSource.query('DELETE FROM idempotency_keys');
  });
  return caller;
}
