import type { INestApplication, INestApplicationContext } from '@nestjs/common';
import type { Server } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Attempt } from '../../idempotency/src/core/attempt';
import type { Send } from '../../idempotency/src/core/calls';
import { BEFORE_REQUEST } from '../../idempotency/src/core/effects';
import { Runtime } from '../../idempotency/src/core/runtime';
import type { PhaseRecord } from '../../idempotency/src/core/store';
import { Database } from '../../idempotency/src/postgres/database';

const FOR_EVER = new Promise<never>(() => undefined);

/** Does to an attempt what the death of its process would, without ending the process. */
export class Crashes {
  private readonly runtime: Runtime;

  constructor(private readonly app: INestApplicationContext) {
    this.runtime = app.get(Runtime);
  }

  /** Sends the request undisturbed, and adds the points that its operation passes to the list. */
  async listPoints<Answer>(request: () => Promise<Answer>, points: string[]): Promise<Answer> {
    this.follow((point) => void points.push(point));
    const answer = await request().finally(() => (this.runtime.checkpoint = undefined));
    if (points.length > 0) return answer;
    throw new Error(
      'the request started no operation. Check that its handler has @Idempotent(), that it is authorised, and that each run has a new key.',
    );
  }

  /** Sends the request until it has died at `points[index]`. Resolves to whether it is interrupted. */
  async crashAt(
    points: string[],
    index: number,
    request: () => Promise<unknown>,
  ): Promise<boolean> {
    // A transaction that is retried passes its points more than once.
    let passesLeft = points.slice(0, index).filter((point) => point === points[index]).length;
    const reached = Promise.withResolvers<Attempt>();
    const killed = Promise.withResolvers<void>();
    let dead = false;
    this.follow((point, attempt) => {
      dead ||= point === points[index] && passesLeft-- === 0;
      if (!dead) return undefined;
      reached.resolve(attempt as Attempt);
      // A request that waited for ever would keep its socket open, and the test from ending.
      return point === BEFORE_REQUEST ? killed.promise.then(refuseRequest) : FOR_EVER;
    });

    const ended = request().then(
      () => undefined,
      () => undefined,
    );
    const attempt = await Promise.race([reached.promise, ended]);
    if (attempt) await this.kill(attempt);
    killed.resolve();
    this.runtime.checkpoint = undefined;
    if (attempt) return attempt.effects.level === 'other';
    throw new Error('the request never came to that point. Each run must take the same path.');
  }

  /** Listens to the first attempt that starts, and leaves background work alone. */
  private follow(listener: NonNullable<Runtime['checkpoint']>): void {
    const earlier = new Set(this.runtime.running.all());
    let followed: unknown;
    this.runtime.checkpoint = (point, attempt) => {
      if (attempt.number === 1 && !earlier.has(attempt)) followed ??= attempt;
      return attempt === followed ? listener(point, attempt) : undefined;
    };
  }

  private async kill(attempt: Attempt): Promise<void> {
    await attempt.abandon();
    const database = this.app.get(Database);
    await ageSends(database, attempt);
    await database.send([
      {
        text: `UPDATE public.idempotency_keys SET lease_until = now()
          WHERE scope = $1 AND key = $2 AND owner = $3 AND lease_until IS NOT NULL`,
        values: [attempt.scope, attempt.key, attempt.owner],
      },
      {
        text: `DELETE FROM public.idempotency_renewals WHERE owner = $1`,
        values: [attempt.owner],
      },
    ]);
    const server = (this.app as Partial<INestApplication<Server>>).getHttpServer?.();
    server?.closeAllConnections();
    // Lets a client in this process see its connections close before it picks one for the retry.
    for (let turn = 0; turn < 3; turn++) await nextTurn();
  }
}

function refuseRequest(): never {
  throw new Error('crashEverywhere has stopped this request.');
}

/** Lets the settling time of calls with an inquiry pass, so that a retry may trust "not found". */
async function ageSends(database: Database, { scope, key, records }: Attempt): Promise<void> {
  const sends = await database.query<PhaseRecord>(
    `SELECT name, kind, content FROM public.idempotency_phases WHERE scope = $1 AND key = $2 AND kind = 'sent'`,
    [scope, key],
  );
  for (const send of sends.filter((record) => (records.read(record) as Send).inquires)) {
    await database.query(
      `UPDATE public.idempotency_phases SET recorded_at = recorded_at - interval '1 year'
      WHERE scope = $1 AND key = $2 AND name = $3 AND kind = 'sent'`,
      [scope, key, send.name],
    );
  }
}
