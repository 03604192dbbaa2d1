import { HttpException } from '@nestjs/common';
import { once } from 'node:events';
import { type CallContext, type CallOptions, Completer, IdempotencyEvents } from 'payonce';
import { type Charge, Provider, type ProviderFault } from './provider';
import { BY_HAND, failureOf, useRig } from './rig';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const UNKNOWN = 'idempotency_outcome_unknown';

const rig = useRig({ idempotency: { completer: BY_HAND } });

const pay = (provider: Provider, options?: CallOptions<Charge>) =>
  rig.run(async () => {
    await rig.step('created');
    const charge = await rig.phases.call('charge', provider.charge, options);
    await rig.step('settled');
    return charge;
  });

const unknown = (reason: string) => ({ code: UNKNOWN, reason: expect.stringContaining(reason) });

describe('the derived key', () => {
  it('differs between two calls, and is the same on resume', async () => {
    const provider = new Provider().fail(undefined, 'lose response');
    const payTwo = () =>
      rig.run(async () => [
        await rig.phases.call('fee', provider.charge),
        await rig.phases.call('charge', provider.charge),
      ]);
    await failureOf(payTwo());
    const [fee, charge] = await payTwo();

    expect(fee.key).not.toBe(charge.key);
    expect(provider.requests).toEqual([fee.key, charge.key, charge.key]);
    expect(provider.ledger).toEqual([fee, charge]);
  });

  it('is committed before the call is made', async () => {
    const seen = await rig.run(() => rig.phases.call('charge', () => rig.records()));
    expect(seen).toEqual(['charge sent']);
  });

  it('survives the loss of the row', async () => {
    const provider = new Provider();
    const first = await pay(provider);
    await rig.dataSource.query('DELETE FROM idempotency_keys WHERE key = $1', [rig.key]);

    expect(await pay(provider)).toEqual(first);
    expect(provider.requests).toHaveLength(2);
    expect(provider.ledger).toHaveLength(1);
  });

  it('never meets that of another scope', async () => {
    const provider = new Provider();
    for (const scope of ['alice', 'bob']) {
      await rig.run(() => rig.phases.call('charge', provider.charge), { scope });
    }
    expect(provider.ledger).toHaveLength(2);
  });
});

describe('an unknown outcome', () => {
  it.each(['lose request', 'lose response'] as const)(
    'ends in one charge when the network is to %s',
    async (fault) => {
      const provider = new Provider().fail(fault);
      const announced = jest.fn();
      const stop = rig.get(IdempotencyEvents).on('callUnknown', announced);

      expect(await failureOf(pay(provider))).toEqual(unknown('"charge" is unknown'));
      expect(await rig.effects()).toEqual(['created']);
      expect([await pay(provider)]).toEqual(provider.ledger);
      expect(await rig.effects()).toEqual(['created', 'settled']);
      expect(announced.mock.calls).toEqual([[expect.objectContaining({ phase: 'charge' })]]);
      stop();
    },
  );

  it('is what a thrown 402 means too, whatever saveIf says', async () => {
    const declined = ({ key }: CallContext) =>
      Promise.reject(new HttpException(`Declined ${key}`, 402));
    const attempt = rig.run(() => rig.phases.call('charge', declined), { saveIf: () => true });

    expect(await failureOf(attempt)).toEqual(unknown('Declined'));
    expect(await rig.operation()).toMatchObject({ state: 'open', answer: null });
  });

  it('is not what a returned decline means: that is saved, and the issuer asked once', async () => {
    const issuer = jest.fn(() => ({ declined: true }));
    const attempt = () =>
      rig.run(async () => {
        throw new HttpException(await rig.phases.call('charge', issuer), 402);
      });

    await expect(attempt()).rejects.toMatchObject({ status: 402, response: { declined: true } });
    await expect(attempt()).rejects.toMatchObject({ status: 402, response: { declined: true } });
    expect(issuer).toHaveBeenCalledTimes(1);
  });

  it('does not ask again for a verdict that came before a failure', async () => {
    const provider = new Provider();
    await rig.interrupt(async () => {
      await rig.step('created');
      await rig.phases.call('charge', provider.charge);
    });
    await pay(provider);
    expect(provider.requests).toHaveLength(1);
  });
});

describe('isRepeat', () => {
  const repeatsOf = async (options: CallOptions<never>) => {
    const seen: boolean[] = [];
    const send = ({ key, isRepeat }: CallContext) => {
      seen.push(isRepeat);
      return Promise.reject(new Error(key));
    };
    for (let attempt = 0; attempt < 3; attempt++) {
      await failureOf(rig.run(() => rig.phases.call('charge', send, options)));
      await rig.age(600_000);
    }
    return seen;
  };

  it('says that an earlier send may have taken effect', async () => {
    expect(await repeatsOf({})).toEqual([false, true, true]);
  });

  it('is false once an inquiry has ruled the earlier sends out', async () => {
    const inquire = () => ({ status: 'not_found' as const });
    expect(await repeatsOf({ inquire })).toEqual([false, false, false]);
  });
});

describe('the signal', () => {
  it('aborts at the timeout, and a call that ignores it is not waited for', async () => {
    let signal: AbortSignal | undefined;
    const deaf = (context: { signal: AbortSignal }) => {
      signal = context.signal;
      return new Promise(() => undefined);
    };
    const attempt = rig.run(() => rig.phases.call('charge', deaf, { timeoutMs: 1000 }));

    expect(await failureOf(attempt)).toEqual(unknown('timed out'));
    expect(signal?.reason).toMatchObject({ name: 'TimeoutError' });
  });

  it('aborts when the lease is lost, and the late verdict is not recorded', async () => {
    const call = async ({ signal }: { signal: AbortSignal }) => {
      await Promise.all([once(signal, 'abort'), rig.steal()]);
      return 'late';
    };
    const attempt = rig.run(() => rig.phases.call('charge', call), { leaseMs: 300 });

    expect(await failureOf(attempt)).toEqual(unknown('lost its lease'));
    expect(await rig.records()).toEqual(['charge sent']);
  });

  it('is never needed by an attempt that lost its lease earlier: that starts no call', async () => {
    const provider = new Provider();
    const attempt = rig.run(async () => {
      await rig.steal();
      return rig.phases.call('charge', provider.charge);
    });

    expect((await failureOf(attempt)).code).toBe('idempotency_key_in_use');
    expect(provider.requests).toEqual([]);
  });
});

describe("the provider's key lifetime", () => {
  it('counts from the first send, and past it the operation is parked', async () => {
    const provider = new Provider().fail('lose response', 'lose response');
    await failureOf(pay(provider));
    await rig.age(24 * MINUTE);
    await failureOf(pay(provider));
    expect(provider.requests).toHaveLength(2);

    await rig.age(MINUTE);
    provider.knowsKeys = false;
    expect(await failureOf(pay(provider))).toEqual(unknown('may have forgotten the key'));
    expect(await failureOf(pay(provider))).toEqual(unknown('may have forgotten the key'));
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
    expect(provider.requests).toHaveLength(2);
  });

  it("leaves room for the completer's backoff, through an outage of a quarter of an hour", async () => {
    const provider = new Provider().fail(...Array<ProviderFault>(100).fill('lose response'));
    let elapsedMs = 0;
    const charge = (context: CallContext) =>
      elapsedMs < 15 * MINUTE ? provider.charge(context) : provider.inquire(context);
    await failureOf(rig.runResumable(() => rig.phases.call('charge', charge)));
    for (let row = await rig.operation(); row?.state === 'open'; row = await rig.operation()) {
      elapsedMs += row.resume_in_ms!;
      await rig.age(Math.ceil(row.resume_in_ms!));
      await rig.get(Completer).runOnce();
    }

    expect(await rig.operation()).toMatchObject({ state: 'completed' });
    expect(provider.ledger).toHaveLength(1);
  });

  it('can be longer', async () => {
    const provider = new Provider().fail('lose response');
    await failureOf(pay(provider));
    await rig.age(23 * HOUR);
    expect([await pay(provider, { keyLifetimeMs: 24 * HOUR })]).toEqual(provider.ledger);
  });

  it('does not matter to a call that can inquire', async () => {
    const provider = new Provider(false).fail('lose response');
    await failureOf(pay(provider, { inquire: provider.inquire }));
    await rig.age(30 * HOUR);

    expect([await pay(provider, { inquire: provider.inquire })]).toEqual(provider.ledger);
    expect(provider.requests).toHaveLength(1);
  });
});

describe('a rail without keys', () => {
  const payOut = (bank: Provider, options?: CallOptions<Charge>) =>
    pay(bank, { inquire: bank.inquire, ...options });

  it('is not asked about a call that was never sent', async () => {
    const inquire = jest.fn();
    await payOut(new Provider(false), { inquire });
    expect(inquire).not.toHaveBeenCalled();
  });

  it('pays out once when "not found" comes while the first send is on its way', async () => {
    const bank = new Provider(false).fail('delay request');
    await failureOf(payOut(bank));
    expect(await failureOf(payOut(bank))).toEqual(unknown('may still be on its way'));
    bank.catchUp();

    expect([await payOut(bank)]).toEqual(bank.ledger);
    expect(bank.requests).toHaveLength(1);
  });

  it("is sent to again only when the last send's deadline and settling time are over", async () => {
    const bank = new Provider(false).fail('lose request', 'lose request');
    await failureOf(payOut(bank));
    for (const sends of [1, 2]) {
      await rig.age(5.5 * MINUTE);
      expect(await failureOf(payOut(bank))).toEqual(unknown('may still be on its way'));
      expect(bank.requests).toHaveLength(sends);
      await rig.age(0.5 * MINUTE);
      await payOut(bank).catch(() => undefined);
      expect(bank.requests).toHaveLength(sends + 1);
    }
    expect(bank.ledger).toHaveLength(1);
  });

  it('keeps the deadline of an earlier send when a deploy shortens the timeout', async () => {
    const bank = new Provider(false).fail('delay request');
    await failureOf(payOut(bank, { timeoutMs: HOUR }));
    await rig.age(30 * MINUTE);
    expect(await failureOf(payOut(bank))).toEqual(unknown('may still be on its way'));
  });

  it('does not trust a "not found" that was asked for too early and came late', async () => {
    const bank = new Provider(false).fail('delay request');
    await failureOf(payOut(bank));
    await rig.age(6 * MINUTE - 2000);
    const inquire = () =>
      new Promise<{ status: 'not_found' }>((resolve) => {
        setTimeout(resolve, 2100, { status: 'not_found' });
      });

    expect(await failureOf(payOut(bank, { inquire }))).toEqual(unknown('on its way'));
    expect(bank.requests).toHaveLength(1);
  });

  it.each<[string, () => any, string]>([
    ['says "pending"', () => ({ status: 'pending' }), 'pending'],
    ['throws', () => Promise.reject(new Error('Bad gateway')), 'Bad gateway'],
    ['gives nothing', () => undefined, 'must give the status'],
    ['misspells its status', () => ({ status: 'notFound' }), 'must give the status'],
    ['hangs', () => new Promise(() => undefined), 'timed out'],
  ])('is not sent to again when the inquiry %s', async (_, inquire, reason) => {
    const bank = new Provider(false).fail('lose response');
    await failureOf(payOut(bank));
    await rig.age(HOUR);

    expect(await failureOf(payOut(bank, { inquire, timeoutMs: 200 }))).toEqual(unknown(reason));
    expect(bank.requests).toHaveLength(1);
    expect(await rig.operation()).toMatchObject({ state: 'open' });
  });

  it('is never sent to blindly after a deploy has dropped the inquiry', async () => {
    const bank = new Provider(false).fail('lose response');
    await failureOf(payOut(bank));

    expect(await failureOf(pay(bank))).toEqual(unknown('was sent with "inquire"'));
    expect(bank.ledger).toHaveLength(1);
    expect([await payOut(bank)]).toEqual(bank.ledger);
  });
});
