import { randomUUID } from 'node:crypto';
import { PLATFORMS, post } from '../support/app';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { ServerProcess } from '../support/server-process';

const MIB = 2 ** 20;

/** What one request and its retry may add to the server's peak memory and to its CPU time. */
const CAP = { mib: 160, seconds: 3 };

const json = (body: string) => ({ body, headers: { 'content-type': 'application/json' } });
const nested = (depth: number, core: string) =>
  json('[0,'.repeat(depth) + core + ']'.repeat(depth));
const fields = Array.from({ length: 100_000 }, (_, i) => `"${100_000 - i}th":0`);

// The exact edges are in the suites of the contract and of answers.
(HAS_SERVER ? describe : describe.skip).each(PLATFORMS)('a capped server on %s', (platform) => {
  let database: TestDatabase;
  let server: ServerProcess;

  beforeAll(async () => {
    database = await createDatabase();
    server = await ServerProcess.start('test/http/measured-server', {
      NODE_OPTIONS: '--max-old-space-size=160 --max-semi-space-size=8',
      DATABASE_URL: database.url,
      PLATFORM: platform,
    });
  });
  afterAll(async () => {
    await server?.kill();
    await database.close();
  });

  const usage = (): Promise<any> => fetch(`${server.url}/usage`).then((reply) => reply.json());

  /** Sends a request twice, expects the server to stay under the cap, and counts what came. */
  async function sendTwice(path: string, init = {}, key: string = randomUUID()) {
    const before = await usage();
    const replies: { status: number; bytes: number; replayed: boolean }[] = [];
    while (replies.length < 2) {
      const { status, headers, body } = await post(server.url + path, key, undefined, init);
      let bytes = 0;
      for await (const piece of body ?? []) bytes += piece.length;
      replies.push({ status, bytes, replayed: headers.has('idempotent-replayed') });
    }
    const after = await usage();
    expect(after.peakMiB - before.peakMiB).toBeLessThan(CAP.mib);
    expect(after.cpuSeconds - before.cpuSeconds).toBeLessThan(CAP.seconds);
    return replies;
  }

  it('passes an answer of 400 MiB through, and does not keep it', async () => {
    const replies = await sendTwice('/answer?mib=400');
    expect(replies).toMatchObject([{ status: 201, bytes: 400 * MIB }, { status: 410 }]);
  });

  it('keeps an answer at the limit', async () => {
    const [, retry] = await sendTwice('/answer?mib=4');
    expect(retry).toEqual({ status: 201, bytes: 4 * MIB, replayed: true });
  });

  it.each([
    ['100,000 fields', '/answer', json(`{${fields.join()}}`)],
    ['7 MiB at a depth of 200', '/answer', nested(200, `"${'x'.repeat(7 * MIB)}"`)],
    ['3,000 query parameters', `/answer?${'b&a&'.repeat(1500)}`, {}],
  ])('replays a request with %s', async (_, path, init) => {
    expect(await sendTwice(path, init)).toMatchObject([{ status: 201 }, { replayed: true }]);
  });

  it('refuses a body that is nested 200,000 deep', async () => {
    const replies = await sendTwice('/answer', nested(200_000, '0'));
    expect(replies).toMatchObject([{ status: 415 }, { status: 415 }]);
  });

  it('refuses a key that fills the headers, and does not echo it', async () => {
    const [reply] = await sendTwice('/answer', {}, `"${'\\"'.repeat(7000)}`);
    expect(reply.status).toBe(400);
    expect(reply.bytes).toBeLessThan(300);
  });
});
