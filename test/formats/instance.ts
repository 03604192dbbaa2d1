// A program that the tests compile with an earlier release, so it uses only what 0.1.0 has.
import { Completer, IdempotencyAdmin, type OperationName, Reaper, Relay } from 'payonce';
import type { TestApp } from '../support/app';
import { queryAt } from '../support/database';
import { until } from '../support/until';
import { EFFECTS_TABLE, ENCRYPTION, Interruptions, SCOPES, startApplication } from './application';
import { States } from './states';

const gate = Promise.withResolvers<void>();
let app: TestApp;

const start = (url: string, encryption?: Buffer[]): Promise<TestApp> =>
  startApplication({ options: { type: 'postgres', url } }, encryption);

/** Brings an empty database into every state. Some of its attempts never end. */
export async function fill(url: string): Promise<void> {
  await queryAt(url, EFFECTS_TABLE);
  const scopes: States[] = [];
  for (const scope of SCOPES) {
    scopes.push(new States(await start(url, scope === 'plain' ? undefined : ENCRYPTION), scope));
  }
  for (const step of ['finished', 'deadLetter', 'events', 'unfinished'] as const) {
    for (const states of scopes) await states[step]();
  }
  await until(async () => (await queryAt(url, 'TABLE idempotency_renewals')).length);
  await queryAt(url, 'CREATE TABLE fixture AS SELECT now() AS written_at');
}

const COMMANDS = {
  fill,
  start: async (url: string): Promise<string> => (app = await start(url, ENCRYPTION)).url,
  /** Resolves when an attempt has had this effect. It stays there until `release`. */
  hold: (effect: string): Promise<void> =>
    new Promise((reached) => {
      app.nest.get(Interruptions).after.set(effect, () => (reached(), gate.promise));
    }),
  release: (): void => gate.resolve(),
  complete: (): Promise<number> => app.nest.get(Completer).runOnce(),
  reap: (): Promise<number> => app.nest.get(Reaper).runOnce(),
  relay: (): Promise<unknown> => app.nest.get(Relay).runOnce(),
  close: (name: OperationName): Promise<void> => app.nest.get(IdempotencyAdmin).close(name),
};

/** What the parent process can ask for. */
export type Commands = typeof COMMANDS;

process.on('message', ([id, name, value]: [number, keyof Commands, never]) => {
  void Promise.resolve(COMMANDS[name](value)).then(
    (result) => process.send!({ id, result }),
    (error: Error) => process.send!({ id, error: error.message }),
  );
});
process.on('disconnect', () => process.exit());
