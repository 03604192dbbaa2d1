import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HAS_SERVER } from '../support/database';
import { ROOT } from '../support/server-process';
import { Contender } from './harness/contender';
import { answerOf, INSERT, KEY, loadOn, TRIVIAL } from './harness/load';
import { whatIsMissing } from './harness/programs';
import { Rig } from './harness/rig';
import { prime, run } from './harness/run';
import { runWrk } from './harness/wrk';
import { parseOptions } from './options';
import { fromMarkdown } from './report/table';
import { receiptFor } from './server/receipt';

const withPrograms = HAS_SERVER && !whatIsMissing() ? describe : describe.skip;

const bench = (words: string, env = {}) =>
  promisify(execFile)(
    process.execPath,
    [join(ROOT, 'dist/test/bench/main.js'), ...words.split(' ')],
    { env: { ...process.env, ...env } },
  );

describe('the command', () => {
  it.each([
    ['--only fersh', /Choose from fresh, replays/],
    ['--seconds 0', /a number above 0/],
    ['--write --scale 0.1', /'--write' cannot be used with option '--scale/],
  ])('refuses %s', (words, reason) => expect(bench(words)).rejects.toThrow(reason));

  (process.platform === 'linux' ? it : it.skip)('says what to install', () =>
    expect(bench('--only fresh', { PATH: '' })).rejects.toThrow(
      /apt-get install .*redis-server wrk/,
    ),
  );
});

withPrograms('a tiny run', () => {
  it('takes all four contenders through their phases, and judges the goal', async () => {
    const { stdout } = await bench(
      '--only phases --platform fastify --seconds 0.05 --repeats 1 --scale 0.01',
    );

    const [, , rates, goals] = stdout.split('\n\n').map(fromMarkdown);
    expect(rates[0].slice(2, 6)).toEqual(Array(4).fill(expect.stringMatching(/^[\d,.]+$/)));
    expect(goals[0].slice(1)).toEqual([
      'Fastify',
      'at least 1.5 × the recipe',
      expect.stringMatching(/^\d+\.\d\d ×$/),
      parseFloat(goals[0][3]) >= 1.5 ? 'met' : '**missed**',
    ]);
  }, 180_000);
});

withPrograms('the check of answers', () => {
  const right = (key: string) => JSON.stringify(receiptFor(key));

  /** Sends 200 requests to a server that gets only the hundredth answer from `odd`. */
  async function sendTo(odd: (key: string) => [number, string]) {
    const keys = new Set<string>();
    await using server = createServer((request, response) => {
      const key = request.headers['idempotency-key'] as string;
      const [status, body] = keys.add(key).size === 100 ? odd(key) : [201, right(key)];
      request.resume().on('end', () => response.writeHead(status).end(body));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    return { ...(await runWrk(`http://127.0.0.1:${port}`, TRIVIAL, { requests: 200 })), keys };
  }

  it('passes right answers, each to a random UUID of its own', async () => {
    const { requests, keys } = await sendTo((key) => [201, right(key)]);

    expect([requests, keys.size]).toEqual([200, 200]);
    for (const key of keys)
      expect(key).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  });

  it.each<[string, (key: string) => [number, string]]>([
    ['another status', (key) => [200, right(key)]],
    ['another body', (key) => [201, right(key).replace('succeeded', 'cancelled')]],
    ['the answer to another key', () => [201, right(KEY)]],
  ])('fails on one answer with %s', (_, odd) =>
    expect(sendTo(odd)).rejects.toThrow('Wrong answer'),
  );
});

withPrograms('the check of counts', () => {
  let rig: Rig;
  let contender: Contender;

  beforeAll(async () => {
    rig = await Rig.start(parseOptions([], []), new AbortController().signal);
    contender = await Contender.start(rig, { name: 'payonce', platform: 'express' });
  });
  afterEach(() => contender.clear());
  afterAll(async () => {
    await contender?.[Symbol.asyncDispose]();
    await rig?.[Symbol.asyncDispose]();
  });

  it('fails on a contender that books a payment twice', async () => {
    await run(contender, INSERT, { requests: 10 });
    await contender.query(`
      CREATE FUNCTION book_again() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO payments (reference, amount, currency, status)
        VALUES (NEW.reference, NEW.amount, NEW.currency, NEW.status);
        RETURN NULL;
      END $$;
      CREATE TRIGGER once_twice AFTER INSERT ON payments
      FOR EACH ROW WHEN (NEW.id = 15) EXECUTE FUNCTION book_again()`);

    await expect(run(contender, INSERT, { requests: 10 })).rejects.toThrow(
      /Wrong counts: .*"payments":21.*, not .*"payments":20/,
    );
  });

  it('fails on a contender that runs its handler again in place of a replay', async () => {
    const replays = loadOn('/trivial', { replayedKeys: 10 });
    await prime(contender, replays);
    await run(contender, replays, { requests: 10 });
    await contender.query(`DELETE FROM idempotency_keys`);

    await expect(run(contender, replays, { requests: 10 })).rejects.toThrow('Wrong counts');
  });

  it('fails on a contender that does not keep an answer', async () => {
    const tooLarge = answerOf(4 * 2 ** 20 + 1);

    await expect(run(contender, tooLarge, { requests: 1 })).rejects.toThrow(
      /Wrong counts: .*"keys":0.*, not .*"keys":1/,
    );
  });
});
