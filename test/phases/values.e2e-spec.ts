import { Injectable } from '@nestjs/common';
import axios from 'axios';
import { plainToInstance, Type } from 'class-transformer';
import { buildSync } from 'esbuild';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { IdempotencyAdmin, Resumable } from 'payonce';
import Stripe from 'stripe';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { createDatabase, HAS_SERVER } from '../support/database';
import { ROOT } from '../support/server-process';
import { failureOf, SCOPE, useRig } from './rig';

const SECRET = 'sk_test_never_stored';
const INVOICE = {
  id: 'in_1',
  status: 'paid',
  lines: { data: [{ pricing: { unit_amount_decimal: '12.345' } }] },
};

class Coupon {
  percent!: number;
  get factor() {
    return 1 - this.percent / 100;
  }
}

class Note {
  text!: string;
}

class OrderDto {
  cents!: number;
  @Type(() => Coupon) coupon!: Coupon;
  @Type(() => Coupon) more?: Coupon[];
  @Type(() => Note) notes?: Note[];
}

@Injectable()
class Quotes {
  @Resumable('quote')
  async quote(order: OrderDto) {
    await rig.step(String(order.cents * order.coupon.factor));
    return order.notes?.[0].text;
  }
}

class Price {
  readonly #cents: number;
  constructor(cents: number) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}

@Entity()
class Item {
  @PrimaryColumn('text') id!: string;
  @Column('integer', {
    transformer: {
      to: (price: Price) => Math.round(price.cents),
      from: (cents: number) => new Price(cents),
    },
  })
  price!: Price;
}

const rig = useRig({ providers: [Quotes], typeorm: { entities: [Item] } });

let requests = 0;
let port: number;
const provider = createServer((request, response) => {
  requests++;
  const padding = request.url === '/large' ? 'x'.repeat(3_000_000) : undefined;
  response.setHeader('content-type', 'application/json');
  response.setHeader('request-id', 'req_1').setHeader('set-cookie', `session=${SECRET}`);
  response.end(JSON.stringify({ padding, ...INVOICE }));
});
const url = (path = '/') => `http://127.0.0.1:${port}${path}`;

beforeAll(async () => {
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  ({ port } = provider.address() as AddressInfo);
});
beforeEach(() => void (requests = 0));
afterAll(() => {
  provider.close().closeAllConnections();
});

describe('an argument of a @Resumable method', () => {
  const quote = (extra?: object) => {
    const order = plainToInstance(OrderDto, { cents: 1000, coupon: { percent: 50 }, ...extra });
    return rig.run(() => rig.get(Quotes).quote(order));
  };

  it('keeps the nested class that its field declares, so the quote is what is charged', async () => {
    expect(await quote({ notes: [{ text: 'data only' }] })).toBe('data only');
    expect(await rig.effects()).toEqual(['500']);
  });

  it('is refused by name, before any effect, if a getter would be lost', async () => {
    await expect(quote({ more: [{ percent: 10 }] })).rejects.toThrow(
      'values.0.more.0 is a Coupon: return plain data, or add Coupon to the option "classes"',
    );
    expect(await rig.effects()).toEqual([]);
  });
});

it('names the field of an entity that its transformer would change, and rolls back', async () => {
  const item = Object.assign(new Item(), { id: 'i', price: new Price(0.5) });
  const attempt = rig.run(() => rig.phases.transaction('t', () => rig.write('t').then(() => item)));
  expect((await failureOf(attempt)).reason).toContain('value.price is a Price, whose private');
  expect(await rig.effects()).toEqual([]);
});

describe("a provider's answer", () => {
  const headers = { authorization: `Bearer ${SECRET}`, 'x-shop': SECRET };

  /** What the first attempt and a resumed one get, after one request and with no secret stored. */
  async function copiesOf<T>(send: (key: string) => Promise<T>): Promise<T[]> {
    const copies: T[] = [];
    const handler = async () => {
      copies.push(await rig.phases.call('pay', ({ key }) => send(key)));
      await rig.step('booked');
    };
    await rig.interrupt(handler);
    const shown = await rig.get(IdempotencyAdmin).content({ scope: SCOPE, key: rig.key });
    expect(JSON.stringify(shown, (_, part) => (typeof part === 'bigint' ? 0 : part))).toContain(
      'pay',
    );
    const rows: { content: Buffer }[] = await rig.dataSource.query(
      'SELECT content FROM idempotency_phases WHERE key = $1',
      [rig.key],
    );
    const records = rows.map(({ content }) => content).join();
    expect(records).toContain('req_1');
    expect(records).not.toContain(SECRET);
    await rig.run(handler);
    expect([requests, copies.length]).toEqual([1, 2]);
    return copies;
  }

  it.each([
    ['node:http', Stripe.createNodeHttpClient()],
    ['fetch', Stripe.createFetchHttpClient()],
  ])("is kept from Stripe's SDK on %s, decimals included", async (_, httpClient) => {
    const stripe = new Stripe(SECRET, { host: '127.0.0.1', port, protocol: 'http', httpClient });
    const pay = (idempotencyKey: string) => stripe.invoices.pay('in_1', {}, { idempotencyKey });
    for (const invoice of await copiesOf(pay)) {
      const amount = invoice.lines.data[0].pricing!.unit_amount_decimal!;
      expect(amount.mul(Stripe.Decimal.from(2)).toString()).toBe('24.69');
      expect(JSON.parse(JSON.stringify(invoice))).toEqual(INVOICE);
      expect(invoice.lastResponse).toHaveProperty('requestId');
      const again = await rig.run(() => invoice, { key: `${rig.key}-again` });
      expect(await rig.run(() => undefined, { key: `${rig.key}-again` })).toEqual(again);
    }
  });

  it('is kept from axios, without the request', async () => {
    const send = () => axios.post(url(), {}, { headers, proxy: false });
    for (const response of await copiesOf(send)) {
      expect([response.status, response.data]).toEqual([200, INVOICE]);
      expect(response.headers['request-id']).toBe('req_1');
      expect(() => response.config).toThrow('value.config was left out of the record');
      expect(() => response.request).toThrow('value.request was left out of the record');
      expect(() => response.headers['set-cookie']).toThrow('may hold a credential');
    }
  });

  it('is kept from got', async () => {
    const { default: got } = await import('got');
    const send = () => got.post(url(), { headers, responseType: 'json' });
    for (const { statusCode, body } of await copiesOf(send)) {
      expect([statusCode, body]).toEqual([200, INVOICE]);
    }
  });

  it('is kept from fetch, with a body that the call did not read', async () => {
    const send = () => fetch(url(`/?key=${SECRET}`), { method: 'POST', headers });
    for (const response of await copiesOf(send)) {
      expect([response.ok, response.headers.get('Request-Id')]).toEqual([true, 'req_1']);
      expect(await response.json()).toEqual(INVOICE);
    }
  });

  it('is kept beside the Request that a generated client returns with it', async () => {
    const send = async () => {
      const request = new Request(url(), { method: 'POST', headers });
      return { request, response: await fetch(request) };
    };
    for (const answer of await copiesOf(send)) {
      expect(await answer.response.json()).toEqual(INVOICE);
      expect(() => answer.request).toThrow('may hold a credential');
    }
  });

  it('is kept as the error that the call caught and returned', async () => {
    const options = { headers, proxy: false, validateStatus: () => false } as const;
    for (const error of await copiesOf(() => axios.post(url(), {}, options).catch((e) => e))) {
      expect(error).toBeInstanceOf(Error);
      expect([axios.isAxiosError(error), error.response.data]).toEqual([true, INVOICE]);
      expect(error.message).toBe('Request failed with status code 200');
    }
  });

  it('is kept but for a part that is too large', async () => {
    for (const { data } of await copiesOf(() => axios.post(url('/large'), {}, { proxy: false }))) {
      expect(data.status).toBe('paid');
      expect(() => data.padding).toThrow(/value.data.padding was left out .* too large/);
    }
  });

  it('has a body that rejects if it was too large', async () => {
    for (const response of await copiesOf(() => fetch(url('/large'), { method: 'POST' }))) {
      expect(response.status).toBe(200);
      await expect(response.text()).rejects.toThrow('value.body was left out');
    }
  });
});

(HAS_SERVER ? it : it.skip)(
  'resumes in the process of another minified build, and every value has its class',
  async () => {
    const database = await createDatabase();
    const folder = mkdtempSync(join(ROOT, 'dist', 'bundles-'));
    const run = (prelude: string, env?: object) => {
      const outfile = join(folder, 'main.js');
      buildSync({
        stdin: {
          contents: `${prelude}; require('./dist/test/phases/values-app')`,
          resolveDir: ROOT,
        },
        ...{ outfile, bundle: true, minify: true, platform: 'node', packages: 'external' },
        tsconfigRaw: {},
      });
      const all = { ...process.env, DATABASE_URL: database.url, STRIPE_PORT: `${port}`, ...env };
      return new Promise<string[]>((resolve) => {
        execFile(process.execPath, [outfile], { env: all, timeout: 25_000 }, (_, out, errors) =>
          resolve((out + errors).trim().split('\n')),
        );
      });
    };
    try {
      const [firstNames] = await run('', { CRASH: '1' });
      // Short names are handed out by how often each letter occurs in the source.
      const [nextNames, read] = await run(`globalThis.${'Z'.repeat(9000)} = 0`);

      expect(`${firstNames},${nextNames}`).toMatch(/^([\w$]{1,2},){11}[\w$]{1,2}$/);
      expect(nextNames).not.toBe(firstNames);
      expect(JSON.parse(read)).toEqual({
        charged: 500,
        amounts: ['11.1', '4.04', 30, '3.3667'],
        label: 'in Ghent',
        shown: [{ city: 'Ghent' }, { id: 'c' }, { number: 7 }],
        results: ['InsertResult', 'UpdateResult', 'DeleteResult'],
        changes: [[{ id: 'in_1' }], 1, 1],
        unitAmount: '24.69',
        requestId: 'req_1',
      });
      expect(requests).toBe(1);
    } finally {
      rmSync(folder, { recursive: true });
      await database.close();
    }
  },
);
