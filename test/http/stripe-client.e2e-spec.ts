import { Controller, Post, Req } from '@nestjs/common';
import { Idempotent, IdempotencyEvents } from 'payonce';
import Stripe from 'stripe';
import { PLATFORMS } from '../support/app';
import { Gate } from './intent';
import { useSuite } from './suite';

describe.each(PLATFORMS)('Stripe’s SDK as a client on %s', (platform) => {
  const charges: unknown[] = [];
  let whileCharging: (request) => unknown;

  @Controller('v1/charges')
  class ChargesController {
    @Post()
    @Idempotent()
    async create(@Req() request) {
      const id = `ch_${charges.push(request.body.amount)}`;
      await whileCharging(request);
      return { id, object: 'charge' };
    }
  }

  const suite = useSuite({ platform, controllers: [ChargesController] });
  const client = () => {
    const { hostname: host, port } = new URL(suite.app.url);
    const options = {
      host,
      port,
      protocol: 'http',
      maxNetworkRetries: 5,
      telemetry: false,
    } as const;
    return new Stripe('sk_test_local', options);
  };

  beforeEach(() => void (charges.length = 0));

  it('retries through a dropped connection and a 409 to one execution', async () => {
    const [gate, refusals] = [new Gate(), [] as string[]];
    whileCharging = (request) => (request.socket.destroy(), gate.opened);
    const stop = suite.app.nest.get(IdempotencyEvents).on('refused', ({ code }) => {
      refusals.push(code);
      gate.open();
    });
    const charge = await client().charges.create({ amount: 1200, currency: 'eur' });
    stop();
    expect(charge.id).toBe('ch_1');
    expect(charge.lastResponse.headers['idempotent-replayed']).toBe('true');
    expect(refusals[0]).toBe('idempotency_key_in_use');
    expect(charges).toEqual(['1200']);
  });

  it('takes a reused key for a failure, not for a charge', async () => {
    whileCharging = () => undefined;
    const create = (amount) =>
      client().charges.create({ amount }, { idempotencyKey: 'order-0001' });
    await create(1200);
    await expect(create(9900)).rejects.toMatchObject({ statusCode: 422 });
    expect(charges).toEqual(['1200']);
  });
});
