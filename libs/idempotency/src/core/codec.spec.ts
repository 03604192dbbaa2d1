import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { Codec, type CodecOptions, MAX_RECORD_BYTES } from './codec';

class Money {
  constructor(readonly cents: unknown) {}
}

class Stranger {
  name = 'stranger';
}

const codec = new Codec();
codec.register(Money);

const stored = (json: string) => Buffer.from(`\x01${json}`);
const nest = (depth: number): unknown => (depth === 0 ? 0 : [nest(depth - 1)]);

const name = fc.oneof(fc.string(), fc.constantFrom('$', 'v', 'name', '__proto__', 'toJSON'));
const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, undefined, true, false, 'class', 'Date', 'object', '\0', '\ud800'),
    fc.double(),
    fc.bigInt(),
    fc.string({ unit: 'binary' }),
    fc.date({ noInvalidDate: true }),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(name, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    tie('value').map((cents) => new Money(cents)),
  ),
}));

describe('the stored format', () => {
  // Open operations hold these bytes across an upgrade.
  it.each<[unknown, string]>([
    [{ b: [1.5, null, true], a: 'é\0' }, '{"b":[1.5,null,true],"a":"é\\u0000"}'],
    [undefined, '{"$":"undefined"}'],
    [-0, '{"$":"number","v":"-0"}'],
    [[NaN, -Infinity], '[{"$":"number","v":"NaN"},{"$":"number","v":"-Infinity"}]'],
    [-(2n ** 64n), '{"$":"bigint","v":"-18446744073709551616"}'],
    [new Date('2026-01-01T00:00:00Z'), '{"$":"Date","v":"1767225600000"}'],
    [Buffer.of(0, 255), '{"$":"Buffer","v":"AP8="}'],
    [new Money(5), '{"$":"class","name":"Money","v":{"cents":5}}'],
    [{ $: 'Date', v: '0' }, '{"$":"object","v":{"$":"Date","v":"0"}}'],
  ])('is pinned for %p', (value, json) => {
    expect(codec.encode(value)).toEqual(stored(json));
    expect(codec.decode(stored(json))).toStrictEqual(value);
  });
});

describe('encode', () => {
  it('gives back any value that it accepts, with its types and the order of its fields', () => {
    fc.assert(
      fc.property(anyValue, (value) => {
        const bytes = codec.encode(value);
        expect(codec.decode(bytes)).toStrictEqual(value);
        expect(codec.encode(codec.decode(bytes))).toEqual(bytes);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('keeps a field named __proto__ a field', () => {
    const copy = codec.decode(codec.encode(JSON.parse('{"__proto__":{"admin":true}}'))) as any;
    expect([Object.keys(copy), copy.admin]).toEqual([['__proto__'], undefined]);
  });

  it.each<[unknown, string]>([
    [() => 0, 'is a function'],
    [Symbol(), 'is a symbol'],
    [new Map(), 'is a Map'],
    [new Set(), 'is a Set'],
    [/x/, 'is a RegExp'],
    [new Error(), 'is a Error'],
    [Promise.resolve(), 'is a Promise'],
    [new Uint8Array(1), 'is a Uint8Array'],
    [new Stranger(), 'is a Stranger: return plain data, or add Stranger to the option "classes"'],
  ])('refuses %p, and says where it is', (item, problem) => {
    expect(() => codec.encode({ items: [0, item] })).toThrow(`value.items.1 ${problem}`);
  });

  it('refuses a cycle, but not an object that occurs twice', () => {
    const order: any = { lines: [] };
    expect(codec.decode(codec.encode([order, order]))).toEqual([order, order]);
    order.lines.push({ order });
    expect(() => codec.encode(order)).toThrow('value.lines.0.order refers back');
  });

  it('takes 100 levels and no more', () => {
    expect(codec.decode(codec.encode(nest(100)))).toEqual(nest(100));
    expect(() => codec.encode(nest(101))).toThrow('is nested more than 100 deep');
  });

  it('takes 1 MiB and no more', () => {
    const text = 'x'.repeat(MAX_RECORD_BYTES - stored('""').length);
    expect(codec.encode(text)).toHaveLength(1024 * 1024);
    expect(() => codec.encode(`${text}x`)).toThrow('larger than 1048576 bytes');
    expect(() => codec.encode(`${text.slice(1)}é`)).toThrow('larger than 1048576 bytes');
  });

  it.each<[string, unknown]>([
    ['lists', Array.from({ length: 60 }).reduce((half) => [half, half], [])],
    ['text', 'x'.repeat(500_000)],
    ['bytes', Buffer.alloc(500_000)],
    ['names', { ['x'.repeat(500_000)]: 0 }],
  ])('refuses shared %s before they unfold into gigabytes', (_, shared) => {
    expect(() => codec.encode(new Array(5000).fill(shared))).toThrow('larger than');
  });

  it('takes any class as data for an entry, and restores the listed ones', () => {
    const bytes = codec.encode(new Stranger(), { dataClasses: [] });
    expect(codec.decode(bytes, { dataClasses: [Stranger] })).toStrictEqual(new Stranger());
    expect(codec.decode(bytes, { dataClasses: [] })).toStrictEqual({ name: 'stranger' });
  });

  it('cannot be given two classes of one name', () => {
    expect(() => codec.register(class Money {})).toThrow('both named "Money"');
  });
});

describe('decode', () => {
  it.each<[Buffer, string]>([
    [Buffer.alloc(0), 'unknown format'],
    [Buffer.from('\x02{}'), 'unknown format 2'],
    [stored('{"$":"Later"}'), 'unknown type'],
    [stored('{"$":"class","name":"Gone","v":{}}'), 'it holds a Gone'],
  ])('refuses %p', (bytes, problem) => {
    expect(() => codec.decode(bytes)).toThrow(problem);
  });

  it('refuses every cut-off record, without quoting it', () => {
    const bytes = codec.encode({ card: '4242424242424242', at: new Date(0) });
    for (let length = 1; length < bytes.length; length++) {
      expect(() => codec.decode(bytes.subarray(0, length))).toThrow(/^it is damaged$/);
    }
  });

  it('makes of changed bytes either an error or data, and never anything else', () => {
    const outcomes = { refused: 0, read: 0 };
    fc.assert(
      fc.property(anyValue, fc.nat(), fc.nat(127), (value, place, byte) => {
        const bytes = codec.encode(value);
        bytes[place % bytes.length] = byte;
        let read: unknown;
        try {
          read = codec.decode(bytes);
        } catch {
          return void outcomes.refused++;
        }
        outcomes.read++;
        codec.encode(read);
      }),
      { seed: 2, numRuns: 3000 },
    );
    expect(Math.min(outcomes.refused, outcomes.read)).toBeGreaterThan(100);
  });
});

const copy = (value: unknown, options?: CodecOptions): any =>
  codec.decode(codec.encode(value, options), options);

describe('a class with behaviour', () => {
  class Coupon {
    percent = 50;
    get factor() {
      return 1 - this.percent / 100;
    }
  }
  class Vault {
    #cents = 5;
    cents() {
      return this.#cents;
    }
  }
  const hoard = new WeakMap<object, number>();
  class Hoarder {
    cents() {
      return hoard.get(this);
    }
  }
  class Lines extends Array {}
  class ZonedDate extends Date {}

  it.each<[unknown, string]>([
    [new Coupon(), 'is a Coupon: return plain data, or add Coupon'],
    [new (class Voucher extends Coupon {})(), 'is a Voucher'],
    [new Vault(), 'is a Vault, whose private state'],
    [new Map(), 'is a Map'],
    [new URL('https://shop.test'), 'is a URL'],
    [new Lines(), 'is a Lines'],
    [new ZonedDate(), 'is a ZonedDate'],
  ])('is refused by name in an argument: %p', (part, problem) => {
    expect(() => codec.encode({ part }, { dataClasses: [] })).toThrow(`value.part ${problem}`);
  });

  it.each([Vault, Hoarder])('is refused though it is listed, if its state is private', (type) => {
    const listing = new Codec();
    listing.register(type);
    expect(() => listing.encode(new type())).toThrow(`is a ${type.name}, whose private state`);
  });

  it('never comes back as bare fields to a method that no longer declares it', () => {
    const bytes = codec.encode(new Coupon(), { dataClasses: [Coupon] });
    expect(() => codec.decode(bytes, { dataClasses: [Object] })).toThrow('it holds a Coupon');
    expect(codec.decode(bytes, { dataClasses: [] })).toEqual({ percent: 50 });
  });

  it('is not taken for a listed class of the same name', () => {
    const namesake = new (class Money {})();
    expect(copy(namesake, { dataClasses: [] })).toStrictEqual({});
    expect(copy(namesake, { lenient: true })).toStrictEqual({});
  });

  it('keeps hidden fields hidden, and the fields of an array', () => {
    const page = Object.assign([1], { next: 'b' });
    const read = copy(Object.defineProperty({ page }, 'total', { value: 7 }));
    expect([Object.keys(read), read.total, read.page.next]).toEqual([['page'], 7, 'b']);
  });
});

describe('a lenient encode', () => {
  const lenient = { lenient: true };
  const loop: any = { id: 1 };
  loop.self = loop;
  const { proxy: revoked, revoke } = Proxy.revocable({}, {});
  revoke();
  const unfolding = (twice: (half: unknown) => unknown) =>
    Array.from({ length: 60 }).reduce(twice, 0);

  it('gives the same bytes for whatever a strict one accepts', () => {
    fc.assert(
      fc.property(anyValue, (value) => codec.encode(value, lenient).equals(codec.encode(value))),
      { seed: 3, numRuns: 1000 },
    );
  });

  it('never throws or outgrows its room, and keeps the id beside any part', () => {
    const oddity = fc.constantFrom<unknown>(
      ...[loop, nest(300), Symbol(), () => 0, /x/, new Error('no'), Promise.resolve()],
      ...[new Map([[loop, Symbol()]]), new Set([nest(300)]), new WeakMap(), new Stranger()],
      ...['é'.repeat(3000), '\0'.repeat(3000), Buffer.alloc(9000), new Float64Array(2)],
    );
    const parts = fc.letrec((tie) => ({
      part: fc.oneof(
        { maxDepth: 3 },
        oddity,
        anyValue,
        fc.array(tie('part'), { maxLength: 5 }),
        fc.dictionary(name, tie('part'), { maxKeys: 5 }),
      ),
    }));
    fc.assert(
      fc.property(parts.part, (part) => {
        const bytes = codec.encode({ part, id: 'ch_1' }, { ...lenient, maxBytes: 8192 });
        expect(bytes.length).toBeLessThanOrEqual(8192);
        expect((codec.decode(bytes) as any).id).toBe('ch_1');
        expect(copy(codec.decode(bytes), lenient).id).toBe('ch_1');
        expect(codec.decode(bytes, { display: true })).toMatchObject({ id: 'ch_1' });
      }),
      { seed: 4, numRuns: 500 },
    );
  });

  it.each<[string, () => unknown]>([
    ['is too large', () => 'x'.repeat(MAX_RECORD_BYTES)],
    ['is too large', () => Array.from({ length: 200_000 }, (_, id) => ({ id }))],
    ['is a symbol', () => Symbol()],
    ['is a Promise', () => Promise.resolve()],
    ['threw when it was read', () => revoked],
  ])('leaves out a part that %s, and reading it throws', (why, part) => {
    const read = copy({ data: { part: part(), id: 'ch_1' } }, lenient);
    const message = `value.data.part was left out of the record, because it ${why}`;
    expect(read.data.id).toBe('ch_1');
    expect(() => read.data.part).toThrow(message);
    expect(() => JSON.stringify(read)).toThrow(message);
    expect(() => ({ ...read.data })).toThrow(message);
    expect(() => copy(read).data.part).toThrow(message);
  });

  it('keeps the id beside parts that are too large only together', () => {
    const half = 'x'.repeat(600_000);
    expect(copy({ data: { a: half, b: half, id: 1 } }, lenient).data.id).toBe(1);
  });

  it.each([
    ['lists', unfolding((half) => [half, half])],
    ['objects', unfolding((half) => ({ a: half, b: half }))],
  ])('ends on shared %s that unfold without end', (_, part) => {
    expect(copy({ part, id: 1 }, lenient).id).toBe(1);
  });

  it('gives for a whole value that is left out something that throws at every use', async () => {
    const read = await copy('x'.repeat(MAX_RECORD_BYTES), lenient);
    for (const use of [() => read.length, () => `${read}`, () => JSON.stringify(read)]) {
      expect(use).toThrow('value was left out of the record');
    }
  });

  it('keeps collections, bytes and errors', () => {
    const value = [new Map([['a', 1n]]), new Set([1]), Uint8Array.of(1, 2)];
    expect(copy(value, lenient)).toEqual(value);
    const error = copy(Object.assign(new RangeError('no', { cause: 'why' }), { code: 7 }), lenient);
    expect(error).toBeInstanceOf(Error);
    expect([String(error), error.cause, error.code]).toEqual(['RangeError: no', 'why', 7]);
  });

  describe("of an SDK's object", () => {
    class Charge {
      id = 'ch_1';
      _client = { key: 'sk_1' };
      gateway = { privateKey: 'sk_2' };
      get isPaid() {
        return true;
      }
      toJSON() {
        return { id: this.id };
      }
      receipt() {
        return `receipt ${this.id}`;
      }
    }
    const bytes = codec.encode(new Charge(), lenient);

    it('keeps fields, getters and JSON, also when the copy is stored again, but no client', () => {
      for (const read of [codec.decode(bytes), copy(codec.decode(bytes))] as any[]) {
        expect([read.id, read.isPaid, JSON.stringify(read)]).toEqual([
          'ch_1',
          true,
          '{"id":"ch_1"}',
        ]);
        expect(() => read.receipt()).toThrow(/value.receipt .* add Charge to the option "classes"/);
        expect(() => read._client).toThrow('may hold a credential');
      }
      expect(bytes.toString()).not.toContain('sk_');
    });

    it('gets its methods back once its class is listed', () => {
      const listing = new Codec();
      listing.register(Charge);
      expect((listing.decode(bytes) as Charge).receipt()).toBe('receipt ch_1');
    });
  });
});

describe('a minified build', () => {
  const CLASSES = {
    Shown: 'class Shown { id; note }',
    Guarded: 'class Guarded { id; secret }',
    Priced: 'class Priced { constructor(cents) { this.cents = cents } get euros() { return 1 } }',
    Twin: 'class Twin { id; note }',
  };
  type Name = keyof typeof CLASSES;
  const build = (names: Name[]): Record<Name, new () => object> => {
    const source = `${names.map((name) => CLASSES[name]).join('\n')} module.exports = { ${names} }`;
    const module = { exports: {} as never };
    new Function('module', transformSync(source, { minify: true, format: 'cjs' }).code)(module);
    return module.exports;
  };
  const listing = (classes: object): Codec => {
    const listed = new Codec();
    for (const type of Object.values(classes)) listed.register(type);
    return listed;
  };
  const NAMES: Name[] = ['Shown', 'Guarded', 'Priced'];

  it('reads each class as itself, or refuses one that is gone, whoever has its name now', () => {
    const first = build(NAMES);
    let swaps = 0;
    fc.assert(
      fc.property(fc.shuffledSubarray(NAMES), fc.constantFrom(...NAMES), (names, name) => {
        const next = build(names);
        const read = () => listing(next).decode(listing(first).encode(new first[name]()));
        if (names.includes(name)) expect(read()).toBeInstanceOf(next[name]);
        else expect(read).toThrow('it holds a');
        if (names.some((other) => other !== name && next[other].name === first[name].name)) swaps++;
      }),
      { seed: 5, numRuns: 40 },
    );
    expect(swaps).toBeGreaterThan(0);
  });

  it('does not start with two classes that nothing tells apart', () => {
    expect(() => listing(build(['Shown', 'Twin']))).toThrow('keepNames');
  });

  it('reads a name that 0.1.0 stored only if no minifier chose it', () => {
    class Fee {}
    const { Shown } = build(['Shown']);
    const read = (name: string) =>
      listing({ Fee, Shown }).decode(stored(`{"$":"class","name":"${name}","v":{}}`));
    expect(read('Fee')).toBeInstanceOf(Fee);
    expect(() => read(Shown.name)).toThrow('it holds a');
  });
});
