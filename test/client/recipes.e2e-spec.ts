import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/server-process';
import { answer, drop, replay, scriptedServer } from './scripted-server';

const manual = readFileSync(join(ROOT, 'docs/client.md'), 'utf8');
const order = { id: 'o1', key: 'order-7f3a9c21', amount: 1200, createdAt: new Date() };

const LEASE_MS = 30_000;

/** Runs the first example under a heading of the manual, as written, in a process of its own. */
async function run(
  heading: string,
  url: string,
  print: (call: string) => string,
  flags: string[] = [],
) {
  const [, example] = new RegExp(`# ${heading}\n[^]*?\`\`\`js\n([^]*?)\`\`\``).exec(manual)!;
  const call = `pay(${JSON.stringify(new URL(url).origin)}, ${JSON.stringify(order)})`;
  const program = `${example}\nconsole.log(JSON.stringify(${print(call)}));`;
  const args = [...flags, '--input-type=module', '--eval', program];
  const env = { ...process.env, no_proxy: '127.0.0.1' };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, env });
  return JSON.parse(stdout);
}

const payAsIn = (heading: string, url: string) => run(heading, url, (call) => `await ${call}`);

/** The same without real waits. Resolves to how it ended, and to the waits that it has skipped. */
const payQuicklyAsIn = (heading: string, url: string): Promise<[unknown, number]> =>
  run(heading, url, (call) => `[await ${call}.catch(() => 'gave up'), skippedMs]`, [
    '--import=./test/client/skip-waits.mjs',
  ]);

const inUseFor = (seconds: number) => answer(409, { 'Retry-After': String(seconds) });

describe.each([
  ['Sending a payment', 'succeeded'],
  ['axios', { status: 201 }],
  ['ky', { status: 201 }],
  ['got', { status: 201 }],
])('the example under "%s"', (heading, result) => {
  it.concurrent('keeps one key through a lost response and a 409, and waits as asked', async () => {
    await using server = await scriptedServer(drop, inUseFor(2), replay(201));
    expect(await payAsIn(heading, server.url)).toEqual(result);
    const { arrivals } = server;
    expect(arrivals.map(({ headers, body }) => [headers['idempotency-key'], body])).toEqual(
      Array(3).fill([order.key, '{"orderId":"o1","amount":1200}']),
    );
    expect(arrivals[2].at - arrivals[1].at).toBeGreaterThan(1950);
  });

  it("outlasts a dead instance's lease when each 409 asks for a second, and then stops", async () => {
    const paid = answer(200, {}, { status: 'paid' });
    await using server = await scriptedServer((response) =>
      (response.req.method === 'GET' ? paid : inUseFor(1))(response),
    );
    const [, waitedMs] = await payQuicklyAsIn(heading, server.url);
    expect(waitedMs).toBeGreaterThan(LEASE_MS + 5000);
    expect(waitedMs).toBeLessThan(180_000);
  });

  it.each([[[1, 1, 2, 4, 8, 14]], [[30, 1]], [[31]]])(
    'outlasts the lease when Retry-After follows it: %j',
    async (seconds) => {
      await using server = await scriptedServer(...seconds.map(inUseFor), replay(201));
      const [ending, waitedMs] = await payQuicklyAsIn(heading, server.url);
      expect(ending).toEqual(result);
      expect(waitedMs).toBeGreaterThan(LEASE_MS - 5000);
      expect(server.arrivals).toHaveLength(seconds.length + 1);
    },
  );

  it.concurrent('does not repeat a declined payment', async () => {
    await using server = await scriptedServer(answer(402));
    const ending = await payAsIn(heading, server.url).catch((error) => error.stderr);
    expect(ending).toMatch(/^failed$|status code 402/);
    expect(server.arrivals).toHaveLength(1);
  });
});
