import { Controller, HttpException, Post, Req, Res, StreamableFile } from '@nestjs/common';
import { Readable } from 'node:stream';
import { Idempotent, Phases } from 'payonce';
import { PLATFORMS } from '../support/app';
import { until } from '../support/until';
import { Gate, type Intent, perform } from './intent';
import { Interruptions } from './interruptions';
import { refusal, useSuite } from './suite';

let beforeClaim = async () => {};

@Controller()
class SlowController {
  @Post('short-lease')
  @Idempotent({ leaseMs: 900 })
  async shortLease(@Req() request, @Res() response) {
    await perform(request, response);
  }

  @Post('slow-claim')
  @Idempotent({ scope: () => beforeClaim().then(() => 'account') })
  slowClaim(@Req() request) {
    return perform(request);
  }
}

class Receipt {
  id = 1;
}

describe.each(PLATFORMS)('a handler that is answered for on %s', (platform) => {
  const interruptions = new Interruptions();
  const suite = useSuite({
    platform,
    controllers: [SlowController],
    configure: (app) => interruptions.install(app),
  });

  /** An intent whose first run waits at a gate. */
  function slow(path: string, then: (response) => unknown) {
    const gate = new Gate();
    const order = suite.intent(path, async ({ run, response }) => {
      if (run === 1) await gate.opened;
      return then(response);
    });
    return { order, gate };
  }

  async function hangUp(order: Intent) {
    const client = new AbortController();
    const sent = order.send({ signal: client.signal }).catch(() => undefined);
    await order.started();
    await interruptions.hangUp(order, client);
    await sent;
  }

  describe('when the client hangs up', () => {
    it.each([
      ['returns', '/returns', () => ({ id: 1 })],
      ['sends', '/sends', (response) => void response.send({ id: 1 })],
      ['streams', '/returns', () => new StreamableFile(Readable.from(['{"id"', ':1}']))],
    ])('saves what the handler then %s', async (_, path, answer) => {
      const { order, gate } = slow(path, answer);
      await hangUp(order);
      const meanwhile = await order.send();
      gate.open();
      expect(meanwhile).toMatchObject(refusal(409, 'key_in_use'));
      expect(await order.retry()).toMatchObject({ status: 201, text: '{"id":1}', replayed: true });
      expect(order.runs).toBe(1);
    });

    it('saves the decline that the handler then throws', async () => {
      const { order, gate } = slow('/returns', () => Promise.reject(new HttpException('No', 402)));
      await hangUp(order);
      gate.open();
      expect(await order.retry()).toMatchObject({ status: 402, replayed: true });
    });

    it('saves the whole of a stream that was half read', async () => {
      const [halfRead, gate] = [new Gate(), new Gate()];
      async function* parts() {
        yield 'first ';
        halfRead.open();
        await gate.opened;
        yield 'second';
      }
      const order = suite.intent('/returns', () => new StreamableFile(Readable.from(parts())));
      const client = new AbortController();
      const sent = order.send({ signal: client.signal }).catch(() => undefined);
      await halfRead.opened;
      await interruptions.hangUp(order, client);
      gate.open();
      await sent;
      expect(await order.retry()).toMatchObject({ text: 'first second', replayed: true });
      expect(order.runs).toBe(1);
    });

    it('stops reading a stream without end, and answers 410', async () => {
      const endless = new Readable({
        read: () => setImmediate(() => endless.push(Buffer.alloc(1e5))),
      });
      const { order, gate } = slow('/returns', () => new StreamableFile(endless));
      await hangUp(order);
      gate.open();
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      await until(() => endless.destroyed || endless.readableLength >= 1e5, 8000);
    });

    it('answers 410 if the handler then sends nothing', async () => {
      const { order, gate } = slow('/short-lease', () => undefined);
      await hangUp(order);
      gate.open();
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(order.runs).toBe(1);
    });
  });

  describe.each([
    ['an interceptor’s timeout', 'interceptor', 408],
    ['an interceptor’s fallback', 'fallback', 201],
    ['a middleware’s timeout', 'middleware', 503],
    ['a middleware’s "still working"', 'middleware', 202],
  ] as const)('after %s', (_, by, status) => {
    async function timeOut(order: Intent) {
      const sent = order.send();
      await order.started();
      interruptions.timeOut(order, by, status);
      // The handler goes on, so its client must not be told that it has failed.
      const told = status === 408 ? refusal(503, 'outcome_unknown') : { status, replayed: false };
      expect(await sent).toMatchObject(told);
    }

    it('keeps the lease, and gives the retry the handler’s value', async () => {
      const { order, gate } = slow('/returns', () => ({ id: 1, at: new Date(0) }));
      await timeOut(order);
      const meanwhile = await order.send();
      gate.open();
      expect(meanwhile).toMatchObject(refusal(409, 'key_in_use'));
      const answer = { status: 201, json: { id: 1, at: '1970-01-01T00:00:00.000Z' } };
      expect(await order.retry()).toMatchObject(answer);
      expect(await order.send()).toMatchObject({ ...answer, replayed: true });
      expect(order.runs).toBe(1);
    });

    it('does not start the handler if that came before the claim', async () => {
      const order = suite.intent('/slow-claim');
      const [asked, gate] = [new Gate(), new Gate()];
      beforeClaim = () => (asked.open(), gate.opened);
      const sent = order.send();
      await asked.opened;
      interruptions.timeOut(order, by, status);
      await sent;
      gate.open();
      await until(async () => (await order.rows()).length);
      expect(await order.retry()).toMatchObject({ status: 201, json: { run: 1 } });
      expect(order.runs).toBe(1);
    });

    it('gives the retry the handler’s decline', async () => {
      const { order, gate } = slow('/returns', () => Promise.reject(new HttpException('No', 402)));
      await timeOut(order);
      gate.open();
      expect(await order.retry()).toMatchObject({ status: 402, json: { message: 'No' } });
      expect(order.runs).toBe(1);
    });

    it('runs the handler again if it then failed', async () => {
      const { order, gate } = slow('/returns', () => (order.runs === 1 ? JSON.parse('{') : 'ok'));
      await timeOut(order);
      gate.open();
      expect(await order.retry()).toMatchObject({ status: 201, text: 'ok' });
    });

    it('answers 410 if the value cannot be recorded', async () => {
      const { order, gate } = slow('/returns', () => new Receipt());
      await timeOut(order);
      gate.open();
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(order.runs).toBe(1);
    });

    it('never turns a decline whose status came too late into a success', async () => {
      const { order, gate } = slow('/passthrough', (response) => {
        response.status(402).header('x-reason', 'funds').removeHeader('x-powered-by');
        return { declined: true };
      });
      await timeOut(order);
      gate.open();
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(order.runs).toBe(1);
    });

    // With @Res(), Nest sends no fallback, and a success counts as the handler's own.
    if (status < 400) return;

    it.each([
      ['sends too late', (response) => void response.status(201).send({ id: 1 })],
      ['sees that it is too late to send', () => undefined],
    ])('does not run a handler again that %s', async (_, answer) => {
      const { order, gate } = slow('/sends', answer);
      await timeOut(order);
      gate.open();
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(order.runs).toBe(1);
    });
  });

  it('lets a handler with phases send its answer again, from their records', async () => {
    const gate = new Gate();
    let charges = 0;
    const order = suite.intent('/sends', async ({ response }) => {
      const id = await suite.app.nest
        .get(Phases)
        .call('charge', () => gate.opened.then(() => ++charges));
      response.status(201).send({ id });
    });
    const sent = order.send();
    await order.started();
    interruptions.timeOut(order, 'middleware', 503);
    await sent;
    gate.open();
    expect(await order.retry()).toMatchObject({ status: 201, json: { id: 1 } });
    expect(charges).toBe(1);
  });

  it('keeps the lease of a handler that has sent its own 503 and still works', async () => {
    const gate = new Gate();
    const order = suite.intent('/sends', ({ run, response }) => {
      response.status(run === 1 ? 503 : 201).send({ run });
      return gate.opened;
    });
    const replies = [await order.send(), await order.send()];
    gate.open();
    expect(replies).toMatchObject([{ status: 503 }, refusal(409, 'key_in_use')]);
    expect(await order.retry()).toMatchObject({ status: 201, json: { run: 2 } });
  });

  describe('when the serializer fails', () => {
    it.each([500, 400])('with %i, passes the value through it on the retry', async (status) => {
      const order = suite.intent('/passthrough', ({ response }) => {
        response.status(202).header('Location', '/payments/1');
        return { id: 1 };
      });
      const broken = { headers: { 'x-serializer-fails': String(status) } };
      expect(await order.send(broken)).toMatchObject({ status });
      expect(await order.retry(broken)).toMatchObject({ status });
      const answer = { status: 202, json: { id: 1 }, headers: { location: '/payments/1' } };
      expect(await order.retry()).toMatchObject(answer);
      expect(await order.send()).toMatchObject({ ...answer, replayed: true });
      expect(order.runs).toBe(1);
    });

    it('on a replay, leaves that as it was saved', async () => {
      const order = suite.intent();
      await order.send();
      const reply = await order.send({ headers: { 'x-serializer-fails': '500' } });
      expect(reply).toMatchObject({ status: 201, json: { run: 1 }, replayed: true });
    });

    it('does not run the handler again for a value that is no JSON', async () => {
      const order = suite.intent('/returns', () => ({ amount: 1n }));
      expect(await order.send()).toMatchObject({ status: 500 });
      expect(await order.retry()).toMatchObject({ status: 500 });
      expect(order.runs).toBe(1);
    });
  });
});
