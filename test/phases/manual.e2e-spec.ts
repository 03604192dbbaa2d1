import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createDatabase } from '../support/database';
import { ROOT } from '../support/server-process';
import { failureOf, Rig } from './rig';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const manual = read('docs/phases.md') + read('docs/testing.md');

/** Inside the package, so that the examples find `payonce` by its name. */
const folder = mkdtempSync(join(ROOT, 'dist/manual-'));
const example = (name: string) => jest.requireActual(join(folder, `${name}.js`));
const rig = new Rig();

function node(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: 'utf8',
    timeout: 120_000,
  });
  return { status, output: stdout + stderr };
}

const runTest = () => node('--test', 'payments.test.js');

beforeAll(async () => {
  for (const [, source] of manual.matchAll(/```ts\n([^]*?)```/g)) {
    writeFileSync(join(folder, /^\/\/ (\S+)/.exec(source)![1]), source);
  }
  const compilerOptions = { paths: {}, types: ['node'], rootDir: '.', outDir: '.' };
  const config = { extends: join(ROOT, 'tsconfig.json'), include: ['*.ts'], exclude: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ ...config, compilerOptions }));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(node(tsc, '--tsBuildInfoFile', 'build.tsbuildinfo')).toEqual({ status: 0, output: '' });

  await rig.start(await createDatabase(), {
    imports: [example('payments.module').PaymentsModule],
    providers: [example('billing').Billing],
    typeorm: { entities: [example('payment').Payment], synchronize: true },
  });
}, 180_000);

beforeEach(() => void (rig.key = crypto.randomUUID()));

afterAll(async () => {
  rmSync(folder, { recursive: true });
  await rig.app.close();
  await rig.database.close();
});

describe('the examples in the manual', () => {
  it('pass their own test', () => {
    expect(runTest()).toEqual({ status: 0, output: expect.stringContaining('pass 1') });
  });

  it('fail it as shown when the handler makes up a key', () => {
    const file = join(folder, 'payments.service.js');
    const source = readFileSync(file, 'utf8');
    const ownKey = 'charge(pending, { ...call, key: crypto.randomUUID() })';
    writeFileSync(file, source.replace('charge(pending, call)', ownKey));
    const run = runTest();
    writeFileSync(file, source);

    const [, shown] = /```text\n(.*)/.exec(manual)!;
    expect(run).toEqual({ status: 1, output: expect.stringContaining(shown) });
  });

  it('bill a month once, through a 500 and a 400 on the repeat', async () => {
    const statuses = [500, 400, 200];
    const keys: unknown[] = [];
    await using gateway = createServer((request, response) => {
      keys.push(request.headers['idempotency-key']);
      response.writeHead(statuses.shift()!).end('{"id":"ch_1","status":"captured"}');
    });
    await once(gateway.listen(0, '127.0.0.1'), 'listening');
    process.env.GATEWAY_URL = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`;
    const bill = () => rig.get<any>(example('billing').Billing).bill('account', '2026-06', 900);

    expect((await failureOf(bill())).reason).toContain('The gateway answered 500');
    expect((await failureOf(bill())).reason).toContain('The gateway answered 400');
    const paid = { id: 1, status: 'captured', chargeId: 'ch_1' };
    expect([await bill(), await bill()]).toMatchObject([paid, paid]);
    expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  });

  it('book a decline that comes with HTTP 200 as a decline', async () => {
    await using gateway = createServer((_, response) => {
      response.end('{"id":"ch_2","status":"declined"}');
    });
    await once(gateway.listen(0, '127.0.0.1'), 'listening');
    process.env.GATEWAY_URL = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`;

    const billing = rig.get<any>(example('billing').Billing);
    await expect(billing.bill('account', '2026-07', 900)).rejects.toMatchObject({ status: 402 });
    expect(
      await rig.dataSource.query(`SELECT status FROM payment WHERE "orderId" = 'account:2026-07'`),
    ).toEqual([{ status: 'declined' }]);
  });

  it('pay out once through a transfer that is pending for a day', async () => {
    const transfer = { id: 'tr_1', status: 'pending' };
    const bank = { send: jest.fn(() => transfer), find: () => transfer };
    const payOut = () => rig.run(() => example('payout').payOut(rig.phases, bank, 500));

    await failureOf(payOut());
    await rig.age(86_400_000);
    expect((await failureOf(payOut())).reason).toContain('says that it is pending');
    transfer.status = 'paid';
    expect(await payOut()).toEqual(transfer);
    expect(bank.send).toHaveBeenCalledTimes(1);
  });

  it('add a phase for new operations, and finish open ones the old way', async () => {
    const shop = {
      createOrder: () => 1,
      screen: () => rig.write('screened'),
      charge: () => rig.write('charged'),
    };
    const checkOut = () => example('checkout').checkOut(rig.phases, shop, true);
    await rig.interrupt(async () => {
      await rig.phases.transaction('order_created', () => ({ id: 1 }));
      await rig.phases.call('charge', shop.charge);
    });
    await rig.run(checkOut);
    expect(await rig.effects()).toEqual(['charged']);

    rig.key = crypto.randomUUID();
    await rig.run(checkOut);
    expect(await rig.effects()).toEqual(['screened', 'charged']);
  });
});
