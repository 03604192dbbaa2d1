import { Readable } from 'node:stream';
import { sendOnce } from 'payonce/client';
import { until } from '../support/until';
import { answer, drop, hang, replay, scriptedServer, type Step } from './scripted-server';

const key = 'order-7f3a9c21';
const HOUR = 3_600_000;

describe('sendOnce', () => {
  describe('sending', () => {
    it('posts once when the first attempt succeeds, and hands the response over unread', async () => {
      await using server = await scriptedServer(answer(201, { Location: '/p/1' }, { id: 1 }));
      const headers = { Authorization: 'Bearer t' };
      const { outcome, response } = await sendOnce(server.url, { key, headers, body: 'pay' });
      expect(outcome).toBe('succeeded');
      expect(response!.status).toBe(201);
      expect(response!.headers.get('Location')).toBe('/p/1');
      expect(await response!.json()).toEqual({ id: 1 });
      expect(server.arrivals).toMatchObject([
        { method: 'POST', body: 'pay', headers: { authorization: 'Bearer t' } },
      ]);
    });

    it("sends the caller's key on the first attempt and on three retries", async () => {
      await using server = await scriptedServer(drop, answer(503), answer(409), replay(201));
      const headers = { 'idempotency-key': 'left-over' };
      expect((await sendOnce(server.url, { key, headers })).outcome).toBe('succeeded');
      const keys = server.arrivals.map((arrival) => arrival.headers['idempotency-key']);
      expect(keys).toEqual([key, key, key, key]);
    });

    it('takes another method, and a response without a body', async () => {
      await using server = await scriptedServer(answer(204));
      expect((await sendOnce(server.url, { key, method: 'DELETE' })).outcome).toBe('succeeded');
      expect(server.arrivals).toMatchObject([{ method: 'DELETE', body: '' }]);
    });

    it.each([
      ['a web stream', () => new Blob(['first ', 'second']).stream()],
      ['a Node stream', () => Readable.from([Buffer.from('first '), Buffer.from('second')])],
    ])('sends %s whole on every attempt', async (_, body) => {
      await using server = await scriptedServer(drop, answer(500), answer(201));
      await sendOnce(server.url, { key, body: body() });
      expect(server.arrivals.map(({ body }) => body)).toEqual(Array(3).fill('first second'));
    });

    it('sends a form with the same bytes, though the caller changes it meanwhile', async () => {
      const body = new FormData();
      body.set('amount', '1200');
      const change: Step = (response) => {
        body.set('amount', '9900');
        drop(response);
      };
      await using server = await scriptedServer(change, answer(201));
      await sendOnce(server.url, { key, body });
      const [first, second] = server.arrivals;
      expect(second.body).toBe(first.body);
      expect(second.body).toContain('1200');
      expect(second.body).toContain(second.headers['content-type']!.split('boundary=')[1]);
    });
  });

  describe('retrying', () => {
    it.concurrent.each([408, 409, 425, 429, 500, 502, 503, 504])('retries %d', async (status) => {
      await using server = await scriptedServer(answer(status), answer(201));
      expect((await sendOnce(server.url, { key })).outcome).toBe('succeeded');
      expect(server.arrivals).toHaveLength(2);
    });

    it.each([400, 401, 402, 403, 404, 410, 413, 422])('fails at once on %d', async (status) => {
      await using server = await scriptedServer(answer(status), answer(201));
      const result = await sendOnce(server.url, { key });
      expect([result.outcome, result.response?.status]).toEqual(['failed', status]);
      expect(server.arrivals).toHaveLength(1);
    });

    it.concurrent.each<[string, Step]>([
      ['never comes', hang],
      ['stalls in its body', (response) => response.writeHead(201).write('{"id"')],
      ['breaks off', (response) => response.writeHead(201).write('{"id"', () => drop(response))],
    ])('retries when the response %s', async (_, step) => {
      await using server = await scriptedServer(step, replay(201));
      const { outcome, response } = await sendOnce(server.url, { key, timeoutMs: 500 });
      expect(outcome).toBe('succeeded');
      expect(await response!.json()).toEqual({ status: 201 });
    });

    it('waits as long as a 409 asks, then retries', async () => {
      await using server = await scriptedServer(answer(409, { 'Retry-After': '1' }), replay(201));
      expect((await sendOnce(server.url, { key })).outcome).toBe('succeeded');
      expect(server.arrivals[1].at - server.arrivals[0].at).toBeGreaterThanOrEqual(1000);
    });

    it('stops sending when asked to wait for over a minute', async () => {
      await using server = await scriptedServer(answer(503, { 'Retry-After': '3600' }));
      expect((await sendOnce(server.url, { key })).outcome).toBe('unknown');
      expect(server.arrivals).toHaveLength(1);
    });

    it('ends unknown, with the last response, when attempts run out', async () => {
      await using server = await scriptedServer(answer(500), answer(503), drop);
      const result = await sendOnce(server.url, { key, attempts: 3 });
      expect([result.outcome, result.response?.status]).toEqual(['unknown', 503]);
      expect(server.arrivals).toHaveLength(3);
    });
  });

  describe('the outcome', () => {
    it('is unknown, not failed, after a timeout and then a 401', async () => {
      await using server = await scriptedServer(hang, answer(401));
      const result = await sendOnce(server.url, { key, timeoutMs: 500 });
      expect([result.outcome, result.response?.status]).toEqual(['unknown', 401]);
    });

    it.concurrent.each<[string, string, Step]>([
      ['failed', 'a 402', answer(402)],
      ['failed', 'a replayed 404', replay(404)],
      ['failed', 'a replayed 409', replay(409)],
      ['unknown', 'a replayed 202', replay(202)],
      ['unknown', 'a 404', answer(404)],
      ['unknown', 'a 422', answer(422)],
      ['unknown', 'a replayed 500', replay(500)],
    ])('is %s when %s follows a lost response', async (outcome, _, step) => {
      await using server = await scriptedServer(drop, step);
      expect((await sendOnce(server.url, { key })).outcome).toBe(outcome);
      expect(server.arrivals).toHaveLength(2);
    });

    it.each(['idempotency_answer_not_kept', 'idempotency_key_expired'])(
      'is unknown when the operation finished and its answer is gone: %s',
      async (code) => {
        const notKept = answer(410, {}, { code });
        await using server = await scriptedServer(notKept);
        expect((await sendOnce(server.url, { key })).outcome).toBe('unknown');
      },
    );

    it.each([200, 404])('is unknown when a redirect leads to a %d', async (status) => {
      await using server = await scriptedServer(answer(302, { Location: '/in' }), answer(status));
      expect((await sendOnce(server.url, { key })).outcome).toBe('unknown');
    });

    it('is unknown when the caller aborts, and nothing more is sent or asked', async () => {
      await using server = await scriptedServer(hang);
      const caller = new AbortController();
      const status = jest.fn();
      const result = sendOnce(server.url, { key, signal: caller.signal, status });
      await until(() => server.arrivals.length);
      caller.abort();
      expect(await result).toEqual({ outcome: 'unknown' });
      expect(server.arrivals).toHaveLength(1);
      expect(status).not.toHaveBeenCalled();
    });
  });

  describe('status', () => {
    it('is polled when attempts run out, through errors, until it knows', async () => {
      await using server = await scriptedServer(answer(503));
      await using orders = await scriptedServer(
        drop,
        answer(200, {}, 'unknown'),
        answer(200, {}, 'succeeded'),
      );
      const status = async ({ signal }: any) => (await fetch(orders.url, { signal })).json() as any;
      const result = await sendOnce(server.url, { key, attempts: 3, status });
      expect(result).toEqual({ outcome: 'succeeded' });
      expect([server.arrivals.length, orders.arrivals.length]).toEqual([3, 3]);
    });

    it('decides after a 202, which says only that the work is under way', async () => {
      await using server = await scriptedServer(answer(202));
      expect(await sendOnce(server.url, { key, status: () => 'failed' })).toEqual({
        outcome: 'failed',
      });
      expect(server.arrivals).toHaveLength(1);
    });

    it('is asked after a refusal that proves nothing', async () => {
      await using server = await scriptedServer(drop, answer(401));
      const result = await sendOnce(server.url, { key, status: () => 'failed' });
      expect(result).toEqual({ outcome: 'failed' });
    });

    it('is given up on when it never answers', async () => {
      await using server = await scriptedServer(drop);
      const status = jest.fn(() => new Promise<never>(() => {}));
      const result = await sendOnce(server.url, { key, attempts: 2, timeoutMs: 50, status });
      expect(result).toEqual({ outcome: 'unknown' });
      expect(status).toHaveBeenCalledTimes(2);
    });

    it('replaces sending for an intent that is over 48 hours old', async () => {
      await using server = await scriptedServer(answer(201));
      const createdAt = new Date(Date.now() - 48.1 * HOUR).toISOString();
      expect(await sendOnce(server.url, { key, createdAt })).toEqual({ outcome: 'unknown' });
      const result = await sendOnce(server.url, { key, createdAt, status: () => 'succeeded' });
      expect(result).toEqual({ outcome: 'succeeded' });
      expect(server.arrivals).toHaveLength(0);
    });

    it('takes over when the intent grows too old between two attempts', async () => {
      await using server = await scriptedServer(answer(503, { 'Retry-After': '1' }), answer(201));
      const createdAt = Date.now() - 48 * HOUR + 1000;
      const result = await sendOnce(server.url, { key, createdAt, status: () => 'failed' });
      expect(result).toEqual({ outcome: 'failed' });
      expect(server.arrivals).toHaveLength(1);
    });
  });

  it.each<[string, object]>([
    ['key', { key: undefined }],
    ['key', { key: '' }],
    ['key', { key: ' padded-key ' }],
    ['attempts', { attempts: 0 }],
    ['timeoutMs', { timeoutMs: Infinity }],
    ['createdAt', { createdAt: 'yesterday' }],
    ['status', { status: '/orders/1' }],
  ])('names a wrong %s and sends nothing: %j', async (option, wrong) => {
    await using server = await scriptedServer(answer(201));
    await expect(sendOnce(server.url, { key, ...wrong })).rejects.toThrow(`"${option}"`);
    expect(server.arrivals).toHaveLength(0);
  });
});
