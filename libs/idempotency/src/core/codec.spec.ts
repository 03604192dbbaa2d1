import fc from 'fast-check';
import { Codec, MAX_RECORD_BYTES } from './codec';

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
    [stored('{"$":"Map"}'), 'unknown type'],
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
