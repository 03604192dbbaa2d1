import { Controller, Post, Req, Res } from '@nestjs/common';
import type { IncomingMessage, Server } from 'node:http';
import { Idempotent } from 'payonce';
import { type AppSetup, startApp, type TestApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { type Behaviour, Intent, perform, type Reply, type Variation } from './intent';

/** The three ways in which a handler can answer. */
@Controller()
@Idempotent()
class Routes {
  @Post(['returns', 'returns/:id'])
  returns(@Req() request: IncomingMessage): unknown {
    return perform(request);
  }

  @Post('passthrough')
  passthrough(
    @Req() request: IncomingMessage,
    @Res({ passthrough: true }) response: unknown,
  ): unknown {
    return perform(request, response);
  }

  @Post('sends')
  async sends(@Req() request: IncomingMessage, @Res() response: unknown): Promise<void> {
    await perform(request, response);
  }
}

/** An application that lives as long as the `describe` around it. */
export interface Suite {
  app: TestApp;
  database: TestDatabase;
  intent: (path?: string, behaviour?: Behaviour) => Intent;
}

/** Starts an application, with the three routes above, on a database of its own. */
export function useSuite(setup: Omit<AppSetup, 'database'>): Suite {
  const suite = {} as Suite;
  suite.intent = (path = '/returns', behaviour) => new Intent(suite.app, path, behaviour);
  beforeAll(async () => {
    const database = (suite.database = await createDatabase());
    const controllers = [Routes, ...(setup.controllers ?? [])];
    suite.app = await startApp({ ...setup, database, controllers });
  });
  afterAll(async () => {
    // One that carries a refused upload is never idle.
    (suite.app?.nest.getHttpServer() as Partial<Server> | undefined)?.closeAllConnections?.();
    await suite.app?.close();
    await suite.database.close();
  });
  return suite;
}

/** Sends it twice, expects one run and the same answer, and returns the replay. */
export async function expectReplay(intent: Intent, variation?: Variation): Promise<Reply> {
  const first = await intent.send(variation);
  const second = await intent.send(variation);
  expect(first.replayed).toBe(false);
  expect(second).toMatchObject({ status: first.status, replayed: true });
  expect(second.headers['content-type']).toBe(first.headers['content-type']);
  expect(second.bytes.equals(first.bytes)).toBe(true);
  expect(intent.runs).toBe(1);
  return second;
}

/** Matches one of the contract's refusals. */
export function refusal(status: number, code: string): object {
  return { status, replayed: false, json: { code: `idempotency_${code}` } };
}
