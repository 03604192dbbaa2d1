import type { INestApplication, INestApplicationContext } from '@nestjs/common';
import type { Server } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Database } from '../../idempotency/src/postgres/database';
import { Checkpoints } from '../../idempotency/src/core/checkpoints';
import { RunningAttempts } from '../../idempotency/src/core/running-attempts';
import type { Attempt } from '../../idempotency/src/core/attempt';
import type { PhaseRecord } from '../../idempotency/src/core/phase-record';
import type { Send } from '../../idempotency/src/core/call-phase';

const FOR_EVER = new Promise<never>(() => undefined);

/** Does to an attempt what the death of its process would, without ending the process. */
export class Crashes {
  private readonly checkpoints: Checkpoints;

  constructor(private readonly app: INestApplicationContext) {
    this.checkpoints = app.get(Checkpoints);
  }

  /** Sends the request undisturbed, and adds the points that its operation passes to the list. */
  async listPoints<Answer>(request: () => Promise<Answer>, points: string[]): Promise<Answer> {
    this.follow((point) => void points.push(point));
    const answer = await request().finally(() => (this.checkpoints.listener = undefined));
    if (points.length > 0) return answer;
    throw new Error(
      'the request started no operation. Check that its handler has @Idempotent(), that it is authorised, and that each run has a new key.',
    );
  }

  /** Sends the request, and resolves once it has died at `points[index]`. */
  async crashAt(points: string[], index: number, request: () => Promise<unknown>): Promise<void> {
    // A transaction that is retried passes its points more than once.
    let passesLeft = points.slice(0, index).filter((point) => point === points[index]).length;
    const reached = Promise.withResolvers<Attempt>();
    let dead = false;
    this.follow((point, attempt) => {
      dead ||= point === points[index] && passesLeft-- === 0;
      if (!dead) return undefined;
      reached.resolve(attempt);
      return FOR_EVER;
    });

    const ended = request().then(
      () => undefined,
      () => undefined,
    );
    const attempt = await Promise.race([reached.promise, ended]);
    if (attempt) await this.kill(attempt);
    this.checkpoints.listener = undefined;
    if (attempt) return;
    throw new Error('the request never came to that point. Each run must take the same path.');
  }

  /** Listens to the first attempt that starts, and leaves background work alone. */
  private follow(listener: NonNullable<Checkpoints['listener']>): void {
    const earlier = new Set(this.app.get(RunningAttempts).all());
    let followed: Attempt | undefined;
    this.checkpoints.listener = (point, attempt) => {
      if (attempt.number === 1 && !earlier.has(attempt)) followed ??= attempt;
      return attempt === followed ? listener(point, attempt) : undefined;
    };
  }

  private async kill(attempt: Attempt): Promise<void> {
    await attempt.abandon();
    const database = this.app.get(Database);
    await settleSends(database, attempt);
    await database.send([
      {
        text: `UPDATE ${database.schema}.idempotency_keys SET lease_until = now()
          WHERE scope = $1 AND key = $2 AND owner = $3 AND lease_until IS NOT NULL`,
        values: [attempt.scope, attempt.key, attempt.owner],
      },
      {
        text: `DELETE FROM ${database.schema}.idempotency_renewals WHERE owner = $1`,
        values: [attempt.owner],
      },
    ]);
    const server = (this.app as Partial<INestApplication<Server>>).getHttpServer?.();
    server?.closeAllConnections();
    // Lets a client in this process see its connections close before it picks one for the retry.
    for (let turn = 0; turn < 3; turn++) await nextTurn();
  }
}

/** Lets the settling time of calls with an inquiry pass, so that a retry may trust "not found". */
async function settleSends(database: Database, { scope, key, journal }: Attempt): Promise<void> {
  const table = `${database.schema}.idempotency_phases`;
  const sends = await database.query<PhaseRecord>(
    `SELECT name, kind, content FROM ${table} WHERE scope = $1 AND key = $2 AND kind = 'sent'`,
    [scope, key],
  );
  for (const send of sends.filter((record) => (journal.read(record) as Send).inquires)) {
    await database.query(
      `UPDATE ${table} SET recorded_at = recorded_at - interval '1 year'
      WHERE scope = $1 AND key = $2 AND name = $3 AND kind = 'sent'`,
      [scope, key, send.name],
    );
  }
}
