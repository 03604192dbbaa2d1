import type { Type } from '@nestjs/common';
import { types } from 'node:util';
import type { DataSource } from 'typeorm';
import { IdempotencySetupError } from './errors';

/** The first byte of an encoded value. JSON follows, with `{ $: type, v: value }` for what it lacks. */
const FORMAT = 1;
const MAX_DEPTH = 100;

/** The largest phase result, list of arguments or message payload. */
export const MAX_RECORD_BYTES = 1024 * 1024;

type Fields = Record<string, unknown>;

/** How to treat one value. */
export interface CodecOptions {
  maxBytes?: number;
  /**
   * Accepts instances of any class as data. Those of the listed classes come back as such, and
   * others as plain objects.
   */
  dataClasses?: readonly Type[];
}

/** Turns values into stored bytes and back, with their types. It refuses what it would change. */
export class Codec {
  private readonly prototypes = new Map<string, object>();
  private readonly names = new Map<object, string>();

  /** Knows the entities of a data source, and some more classes. */
  static for(dataSource: DataSource, classes: readonly Type[]): Codec {
    const codec = new Codec();
    for (const { target, name, tablePath } of dataSource.entityMetadatas) {
      if (typeof target !== 'function') continue;
      const namesakes = dataSource.entityMetadatas.filter((other) => other.name === name);
      codec.register(target as Type, namesakes.length > 1 ? `${name} in ${tablePath}` : name);
    }
    for (const type of classes) codec.register(type);
    return codec;
  }

  /** Lets instances of a class be stored. The name is stored with them. */
  register(type: Type, name = type.name): void {
    const prototype = type.prototype as object;
    if (this.names.has(prototype)) return;
    if (this.prototypes.has(name)) {
      throw new IdempotencySetupError(
        `Two classes that PayOnce may store are both named "${name}". Rename one.`,
      );
    }
    this.prototypes.set(name, prototype);
    this.names.set(prototype, name);
  }

  /** Throws, naming the place in the value, if the value would not come back as it is. */
  encode(value: unknown, { maxBytes = MAX_RECORD_BYTES, dataClasses }: CodecOptions = {}): Buffer {
    const path: (string | number)[] = [];
    const ancestors: object[] = [];
    let leastBytes = 0;

    const refuse = (problem: string): never => {
      throw new Error(`${['value', ...path.slice(0, 12)].join('.')} ${problem}`);
    };
    const child = (step: string | number, item: unknown): unknown => {
      path.push(step);
      const packed = pack(item, typeof step === 'string' ? step.length : 0);
      path.pop();
      return packed;
    };
    const packContainer = (item: object): unknown => {
      if (Array.isArray(item)) return Array.from(item, (entry, index) => child(index, entry));
      const name = this.classNameOf(item, dataClasses !== undefined, refuse);
      const v = mapFields(item as Fields, child);
      if (name !== undefined) return { $: 'class', name, v };
      return Object.hasOwn(v, '$') ? { $: 'object', v } : v;
    };
    const pack = (item: unknown, nameLength = 0): unknown => {
      // Shared references can make a small value unfold without end.
      const length = typeof item === 'string' || Buffer.isBuffer(item) ? item.length : 0;
      leastBytes += 1 + nameLength + length;
      if (leastBytes > maxBytes) throw tooLarge(maxBytes);
      if (typeof item !== 'object') return packPrimitive(item, refuse);
      if (item === null) return null;
      if (types.isDate(item)) return { $: 'Date', v: String(item.getTime()) };
      if (Buffer.isBuffer(item)) return { $: 'Buffer', v: item.toString('base64') };
      if (ancestors.includes(item)) refuse('refers back to an object that contains it');
      if (ancestors.push(item) > MAX_DEPTH) refuse(`is nested more than ${MAX_DEPTH} deep`);
      const packed = packContainer(item);
      ancestors.pop();
      return packed;
    };

    const bytes = Buffer.from(String.fromCharCode(FORMAT) + JSON.stringify(pack(value)));
    if (bytes.length > maxBytes) throw tooLarge(maxBytes);
    return bytes;
  }

  /** Throws if the bytes are damaged or name a class that is no longer known. */
  decode(bytes: Buffer, { dataClasses }: CodecOptions = {}): unknown {
    if (bytes[0] !== FORMAT) throw new Error(`it has the unknown format ${bytes[0]}`);

    const unpackFields = (fields: unknown): Fields =>
      mapFields(fields as Fields, (_name, field) => unpack(field));
    const unpack = (item: unknown): unknown => {
      if (typeof item !== 'object' || item === null) return item;
      if (Array.isArray(item)) return item.map(unpack);
      const { $: type, name, v } = item as { $?: string; name: string; v: unknown };
      if (type === undefined) return unpackFields(item);
      if (type === 'object') return unpackFields(v);
      if (type !== 'class') return unpackScalar(type, v as string);
      return Object.setPrototypeOf(unpackFields(v), this.prototypeOf(name, dataClasses));
    };
    const json = bytes.toString('utf8', 1);
    // Most values are plain JSON, and need no second pass.
    return json.includes('"$":') ? unpack(parse(json)) : parse(json);
  }

  /** Nothing for a plain object. */
  private classNameOf(
    item: object,
    anyClass: boolean,
    refuse: (problem: string) => never,
  ): string | undefined {
    const prototype = Object.getPrototypeOf(item) as object | null;
    // Not compared with Object.prototype, which differs between realms such as jest's.
    if (prototype === null || Object.getPrototypeOf(prototype) === null) return undefined;
    const { name } = item.constructor;
    if (Object.prototype.toString.call(item) !== '[object Object]') {
      refuse(`is a ${name}, which is not plain data`);
    }
    return (
      this.names.get(prototype) ??
      (anyClass
        ? name
        : refuse(`is a ${name}: return plain data, or add ${name} to the option "classes"`))
    );
  }

  private prototypeOf(name: string, dataClasses?: readonly Type[]): object {
    const prototype =
      (dataClasses?.find((type) => type.name === name)?.prototype as object | undefined) ??
      this.prototypes.get(name);
    if (prototype || dataClasses) return prototype ?? Object.prototype;
    throw new Error(`it holds a ${name}, which is no entity and not in the option "classes"`);
  }
}

function packPrimitive(item: unknown, refuse: (problem: string) => never): unknown {
  if (typeof item === 'string' || typeof item === 'boolean') return item;
  if (item === undefined) return { $: 'undefined' };
  if (typeof item === 'bigint') return { $: 'bigint', v: String(item) };
  if (typeof item !== 'number') return refuse(`is a ${typeof item}, which is not plain data`);
  if (Object.is(item, -0)) return { $: 'number', v: '-0' };
  return Number.isFinite(item) ? item : { $: 'number', v: String(item) };
}

function unpackScalar(type: string, text: string): unknown {
  if (type === 'undefined') return undefined;
  if (type === 'number') return Number(text);
  if (type === 'bigint') return BigInt(text);
  if (type === 'Date') return new Date(Number(text));
  if (type === 'Buffer') return Buffer.from(text, 'base64');
  throw new Error('it holds a value of an unknown type');
}

// Built from entries, so that a field named __proto__ stays a field.
function mapFields(fields: Fields, map: (name: string, field: unknown) => unknown): Fields {
  return Object.fromEntries(Object.keys(fields).map((name) => [name, map(name, fields[name])]));
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // The parser's own message quotes the content, which must stay out of logs.
    throw new Error('it is damaged');
  }
}

function tooLarge(maxBytes: number): Error {
  return new Error(`it is larger than ${maxBytes} bytes: store the data, and pass on its id`);
}
