import { randomUUID } from 'node:crypto';
import { failureOf, useRig } from '../phases/rig';
import { useGateway } from './gateway';

const rig = useRig();
const [first, second] = [useGateway(), useGateway()];
const UNKNOWN = 'idempotency_outcome_unknown';

const charges = () => first().charges(rig.key) + second().charges(rig.key);
const logIn = () => second().charge('oauth/token');

async function loseReply(work: () => Promise<unknown>) {
  first().repliesToLose = 1;
  await failureOf(rig.run(work));
}

describe('the retry of a keyed request whose reply was lost', () => {
  const charge = () => first().charge(rig.key, rig.key);
  beforeEach(() => loseReply(charge));

  it('cannot fall back to a provider without keys', async () => {
    expect((await failureOf(rig.run(() => second().charge(rig.key)))).code).toBe(UNKNOWN);
    expect(charges()).toBe(1);
  });

  it('is stopped again when its SDK tries again', async () => {
    const elsewhere = () => second().charge(rig.key, rig.key);
    await failureOf(rig.run(() => elsewhere().catch(elsewhere)));
    expect(charges()).toBe(1);
  });

  it('may first ask for an OAuth token', async () => {
    await rig.run(() => logIn().then(charge));
    expect(charges()).toBe(1);
  });
});

describe('the repeat of a call whose reply was lost', () => {
  const call = (send: (key: string) => Promise<unknown>) => () =>
    rig.phases.call('charge', ({ key }) => send(key));

  it('is stopped if its SDK makes up another key', async () => {
    const pay = call(() => first().charge(rig.key, randomUUID()));
    await loseReply(pay);
    expect((await failureOf(rig.run(pay))).reason).toContain('another Idempotency-Key');
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
    expect(charges()).toBe(1);
  });

  it('goes on with a key that it derives from its own', async () => {
    const pay = call((key) => first().charge(rig.key, Buffer.from(key).toString('base64')));
    await loseReply(pay);
    await rig.run(pay);
    expect(charges()).toBe(1);
  });

  it.each([
    ['in a header', (key: string) => first().charge(rig.key, key)],
    ['elsewhere', () => first().charge(rig.key)],
  ])('cannot fall back to another provider if its key went %s', async (_, send) => {
    await loseReply(call(send));
    const fallBack = call(() => second().charge(rig.key));
    expect((await failureOf(rig.run(fallBack))).reason).toContain('Choose the provider');
    expect(charges()).toBe(1);
  });

  it('may ask for a token before, and go somewhere new after', async () => {
    await loseReply(call((key) => first().charge(rig.key, key)));
    await rig.run(
      call(async (key) => {
        await logIn();
        await first().charge(rig.key, key);
        await second().charge(`receipt-${rig.key}`);
      }),
    );
    expect([charges(), second().charges(`receipt-${rig.key}`)]).toEqual([1, 1]);
  });
});
