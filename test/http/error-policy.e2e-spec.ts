import {
  Body,
  Catch,
  Controller,
  HttpException,
  Post,
  Req,
  UseFilters,
  ValidationPipe,
} from '@nestjs/common';
import { IsInt } from 'class-validator';
import { IdempotencyKeyInUseException, Idempotent, Phases } from 'payonce';
import { PLATFORMS } from '../support/app';
import { type Intent, perform } from './intent';
import { expectReplay, refusal, useSuite } from './suite';

class PaymentDto {
  @IsInt()
  amount!: number;
}

/** Turns every error into the status that the request names. */
@Catch()
class AnyStatusFilter {
  catch(error, host) {
    const [request, response] = host.getArgs();
    response.status(Number(request.headers['x-status'])).send({ filtered: error.message });
  }
}

@Controller()
@Idempotent()
class PolicyController {
  @Post('validated')
  validated(@Req() request, @Body(new ValidationPipe()) dto: PaymentDto) {
    perform(request);
    return dto;
  }

  @Post('filtered')
  @UseFilters(AnyStatusFilter)
  filtered(@Req() request) {
    return perform(request);
  }

  @Post('saves-all')
  @Idempotent({ saveIf: () => true })
  savesAll(@Req() request) {
    return perform(request);
  }

  @Post('saves-declines')
  @Idempotent({ saveIf: ({ status, error }) => status === 402 && error instanceof HttpException })
  savesDeclines(@Req() request) {
    return perform(request);
  }

  @Post('broken-save-if')
  @Idempotent({ saveIf: () => JSON.parse('{') })
  brokenSaveIf(@Req() request) {
    return perform(request);
  }
}

const fail = (status: number) => Promise.reject(new HttpException({ error: 'no' }, status));
const filteredTo = (status: number) => ({ headers: { 'x-status': String(status) } });

/** What became of the key after one request, as a client can tell. */
async function fateOf(order: Intent, variation = {}) {
  const first = await order.send(variation);
  const rows = await order.rows();
  const other = await order.send({ ...variation, json: { other: true } });
  if (order.runs === 2) return rows.length === 0 ? 'freed' : 'run for another request';
  expect(other.text).toContain('used for a different request');
  const retry = await order.send(variation);
  if (order.runs === 2) return 'released';
  expect(retry).toMatchObject({ status: first.status, text: first.text, replayed: true });
  return 'saved';
}

describe.each(PLATFORMS)('the error policy on %s', (platform) => {
  const suite = useSuite({ platform, controllers: [PolicyController] });
  const { intent } = suite;
  const phases = () => suite.app.nest.get(Phases);
  const badSql = () => suite.app.dataSource.query('SELECT 1 / 0');

  const TABLE = [
    ...[402, 403, 404, 410, 451].map((status) => [status, 'saved']),
    ...[400, 401, 413, 415, 422].map((status) => [status, 'freed']),
    ...[408, 409, 425, 429, 500, 502, 503].map((status) => [status, 'released']),
  ] as [number, string][];

  describe.each([
    ['throws', '/returns', (status) => fail(status)],
    ['sets', '/passthrough', (status, response) => (response.status(status), { error: 'no' })],
    ['sends', '/sends', (status, response) => void response.status(status).send({ error: 'no' })],
  ])('when the handler %s the status', (_, path, answer) => {
    it.each(TABLE)('%i is %s', async (status, fate) => {
      expect(await fateOf(intent(path, ({ response }) => answer(status, response)))).toBe(fate);
    });
  });

  it('accepts the corrected body after a validation error', async () => {
    const order = intent('/validated');
    expect(await order.send({ json: { amount: 'ten' } })).toMatchObject({ status: 400 });
    await expectReplay(order, { json: { amount: 10 } });
  });

  it('lets the retry succeed after a 500, and replays that', async () => {
    const order = intent('/returns', ({ run }) => (run === 1 ? JSON.parse('{') : { run }));
    expect(await order.send()).toMatchObject({ status: 500 });
    expect(await order.send()).toMatchObject({ status: 201, replayed: false });
    expect(await order.send()).toMatchObject({ json: { run: 2 }, replayed: true });
  });

  it('does not free the key on a later attempt, since the first may have had an effect', async () => {
    const order = intent('/returns', ({ run }) => fail(run === 1 ? 500 : 400));
    await order.send();
    expect(await order.send()).toMatchObject({ status: 400 });
    expect(await order.send({ json: { other: true } })).toMatchObject(refusal(422, 'key_reused'));
  });

  it.each([400, 401, 413, 415, 422])('saves %i once a phase is recorded', async (status) => {
    const order = intent('/returns', async () => {
      await phases().transaction('opened', () => 1);
      await fail(status);
    });
    expect(await fateOf(order)).toBe('saved');
  });

  describe('under an exception filter', () => {
    it('goes by the status that the filter gives, and saves its body', async () => {
      const declined = intent('/filtered', () => Promise.reject(new Error('declined')));
      const replay = await expectReplay(declined, filteredTo(402));
      expect(replay).toMatchObject({ status: 402, json: { filtered: 'declined' } });

      const busy = intent('/filtered', () => fail(402));
      expect(await fateOf(busy, filteredTo(503))).toBe('released');
    });

    it('passes the library’s refusals to the filter', async () => {
      const reply = await intent('/filtered').send({ key: null, ...filteredTo(418) });
      expect(reply).toMatchObject({ status: 418, json: { filtered: expect.any(String) } });
    });

    it.each([200, 400, 404])('never saves a database error that became %i', async (status) => {
      expect(await fateOf(intent('/filtered', badSql), filteredTo(status))).toBe('released');
    });

    it('does not save a bug after a call, although it became 404', async () => {
      const order = intent('/filtered', async () => {
        await phases().call('charge', () => 'charged');
        throw new TypeError('a bug');
      });
      expect(await fateOf(order, filteredTo(404))).toBe('released');
    });
  });

  describe('with saveIf', () => {
    it.each([500, 429, 400])('saves a handler’s %i if it says so', async (status) => {
      expect(await fateOf(intent('/saves-all', () => fail(status)))).toBe('saved');
    });

    it('saves a bug after a call if it says so', async () => {
      const order = intent('/saves-all', async () => {
        await phases().call('charge', () => 'charged');
        throw new TypeError('a bug');
      });
      expect(await fateOf(order)).toBe('saved');
    });

    it.each([
      ['a database error', badSql],
      ['an exception of the library', () => Promise.reject(new IdempotencyKeyInUseException())],
      [
        'a phase that throws after a call',
        async () => {
          await phases().call('charge', () => 'charged');
          await phases().transaction('settled', () => fail(402));
        },
      ],
    ])('never saves %s', async (_, behaviour) => {
      expect(await fateOf(intent('/saves-all', behaviour))).toBe('released');
    });

    it('gives it the status and the error, and saves a success without asking', async () => {
      expect(await fateOf(intent('/saves-declines', () => fail(402)))).toBe('saved');
      expect(await fateOf(intent('/saves-declines', () => fail(404)))).toBe('released');
      expect(await fateOf(intent('/saves-declines'))).toBe('saved');
    });

    it('falls back on the policy when it throws', async () => {
      expect(await fateOf(intent('/broken-save-if', () => fail(402)))).toBe('saved');
    });
  });
});
