import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/server-process';
import { answer, drop, replay, scriptedServer } from './scripted-server';

const manual = readFileSync(join(ROOT, 'docs/client.md'), 'utf8');
const order = { id: 'o1', key: 'order-7f3a9c21', amount: 1200, createdAt: new Date() };

/** Runs the first example under a heading of the manual, as written, in a process of its own. */
async function payAsIn(heading: string, url: string): Promise<string> {
  const [, example] = new RegExp(`# ${heading}\n[^]*?\`\`\`js\n([^]*?)\`\`\``).exec(manual)!;
  const call = `await pay(${JSON.stringify(new URL(url).origin)}, ${JSON.stringify(order)})`;
  const program = `${example}\nconsole.log(JSON.stringify(${call}));`;
  const args = ['--input-type=module', '--eval', program];
  const env = { ...process.env, no_proxy: '127.0.0.1' };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, env });
  return JSON.parse(stdout);
}

describe.each([
  ['Sending a payment', 'succeeded'],
  ['axios', { status: 201 }],
  ['ky', { status: 201 }],
  ['got', { status: 201 }],
])('the example under "%s"', (heading, result) => {
  it.concurrent('keeps one key through a lost response and a 409, and waits as asked', async () => {
    const inUse = answer(409, { 'Retry-After': '2' });
    await using server = await scriptedServer(drop, inUse, replay(201));
    expect(await payAsIn(heading, server.url)).toEqual(result);
    const { arrivals } = server;
    expect(arrivals.map(({ headers, body }) => [headers['idempotency-key'], body])).toEqual(
      Array(3).fill([order.key, '{"orderId":"o1","amount":1200}']),
    );
    expect(arrivals[2].at - arrivals[1].at).toBeGreaterThan(1950);
  });

  it.concurrent('does not repeat a declined payment', async () => {
    await using server = await scriptedServer(answer(402));
    const ending = await payAsIn(heading, server.url).catch((error) => error.stderr);
    expect(ending).toMatch(/^failed$|status code 402/);
    expect(server.arrivals).toHaveLength(1);
  });
});
