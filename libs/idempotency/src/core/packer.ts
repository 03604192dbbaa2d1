import { inspect, isDeepStrictEqual, types } from 'node:util';
import {
  type Class,
  type Classes,
  classOf,
  type ClassTag,
  declaredClassOf,
  hasMinifiedName,
  isPlain,
  tagOf,
  traitsOf,
} from './classes';
import {
  belongsToClient,
  bodyOf,
  errorOfGap,
  isAnswerField,
  isConnection,
  isRequest,
  isResponse,
  isSecretHeader,
  LeftOutError,
} from './foreign-values';

const MAX_DEPTH = 100;

/** Shared references can make a small value unfold without end. */
const MAX_STEPS = 2_000_000;

/** The id of the class that its owner's field declares. */
export const DECLARED = 'declared';

/** Marks what stands in for a function, or for the prototype of an unknown class. */
export const STAND_IN = Symbol('stand-in');

/** The fields of an object. */
export type Fields = Record<string, unknown>;

/** A pair of functions between instances and plain data, such as a column's transformer. */
export interface Converter {
  to(value: unknown): unknown;
  from(data: unknown): unknown;
  /** The field whose values it converts. Without one, `from` may make a copy of the value's class. */
  field?: { owner: Class; name: string };
}

/** What a codec knows besides plain data. */
export interface Vocabulary {
  classes: Classes;
  converters: Map<string, Converter>;
}

/** How much room a value has. */
export interface Limits {
  maxBytes: number;
  /** Where parts may be left out: the room of a text, a list or a dictionary. */
  maxPartBytes: number;
  /** Gives small objects no more room either, though an id may lie beside what makes them large. */
  limitsEveryPart: boolean;
}

/** A part of a value cannot be stored. */
export class Refusal extends Error {
  constructor(
    path: string,
    private readonly reason: string,
  ) {
    super(`${path} ${reason}`);
  }

  /** Why a part is left out. Another error's message may quote the content, and is not kept. */
  static reasonOf(error: unknown): string {
    if (error instanceof Refusal) return error.reason;
    if (error instanceof TooLarge) return TooLarge.REASON;
    return error instanceof LeftOutError ? error.why : 'threw when it was read';
  }
}

/** A value, or a part of it, has outgrown its room. */
export class TooLarge extends Error {
  static readonly REASON = 'is too large: return only what later phases need';
}

/** A place in a value, as errors name it. */
export function nameOfPath(path: readonly (string | number)[]): string {
  return ['value', ...path.slice(0, 12)].join('.');
}

const CREDENTIAL = 'may hold a credential';

/** Turns one value into what JSON can hold. `docs/formats.md` has the forms. */
export class Packer {
  private readonly path: (string | number)[] = [];
  private readonly ancestors: object[] = [];
  /** The instances that will come back with their class. */
  private owners?: Set<object>;
  private steps = 0;
  /** A lower bound of the size so far, and the bound at which the current part is too large. */
  private bytes = 0;
  private ceiling: number;
  /** Inside an object of someone else's client, where credentials may lie. */
  private inClient = false;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly limits: Limits,
    private lenient: boolean,
    private readonly dataClasses?: readonly Class[],
  ) {
    this.ceiling = limits.maxBytes;
  }

  pack(item: unknown): unknown {
    this.count(typeof item === 'string' ? item.length + 1 : 1);
    if (typeof item !== 'object') return this.packPrimitive(item);
    if (item === null) return null;
    if (this.ancestors.includes(item)) this.refuse('refers back to an object that contains it');
    if (this.lenient && this.steps > MAX_STEPS) throw new TooLarge();
    this.ancestors.push(item);
    const packed = this.packObject(item);
    this.ancestors.pop();
    return packed;
  }

  private packPrimitive(item: unknown): unknown {
    if (typeof item === 'string' || typeof item === 'boolean') return item;
    if (item === undefined) return { $: 'undefined' };
    if (typeof item === 'bigint') return { $: 'bigint', v: String(item) };
    if (typeof item === 'number') {
      if (Object.is(item, -0)) return { $: 'number', v: '-0' };
      return Number.isFinite(item) ? item : { $: 'number', v: String(item) };
    }
    const error = errorOfGap(item);
    if (error) return { $: 'omitted', why: error.why };
    const isKept = typeof item === 'function' && (this.lenient || STAND_IN in item);
    // A promise would call a `then`.
    if (isKept) return this.path.at(-1) === 'then' ? { $: 'undefined' } : { $: 'function' };
    return this.refuse(`is a ${typeof item}, which is not plain data`);
  }

  private packObject(item: object): unknown {
    const prototype = Object.getPrototypeOf(item) as object;
    if (Array.isArray(item)) return this.packArray(item, prototype);
    if (this.lenient && isRequest(item)) this.refuse(CREDENTIAL);
    if (isPlain(prototype)) {
      const { v, hidden } = this.packOwn(item);
      return hidden || Object.hasOwn(v, '$') ? { $: 'object', v, hidden } : v;
    }
    if (types.isDate(item) && isPlain(Object.getPrototypeOf(prototype) as object)) {
      return { $: 'Date', v: String(item.getTime()) };
    }
    if (Buffer.isBuffer(item)) return { $: 'Buffer', v: this.base64(item) };
    if (STAND_IN in prototype) return this.leniently(() => this.packForeign(item, prototype));
    return this.packInstance(item, prototype);
  }

  private packArray(items: unknown[], prototype: object): unknown {
    // Of all prototypes, only Array.prototype is an array itself.
    if (!Array.isArray(prototype) && !this.lenient) this.refuseClass(items);
    const packed: unknown[] = [];
    for (let index = 0; index < items.length; index++) packed.push(this.child(items, index));
    const keys = Object.keys(items);
    const extra = keys.slice(keys.findLastIndex((key) => String(+key >>> 0) === key) + 1);
    if (extra.length === 0) return packed;
    return { $: 'Array', items: packed, v: this.packFields(items, extra) };
  }

  private packInstance(item: object, prototype: object): unknown {
    const { isNative, isPrivate, isData } = traitsOf(prototype);
    const isCopyable = !isNative && !isPrivate && !Object.getOwnPropertySymbols(item).length;
    const type = classOf(item);
    const tag = isCopyable && (this.knownTag(item, prototype) ?? this.convertedTag(item));
    if (tag) return { $: 'class', ...tag, ...this.packOwn(item, type) };
    if (this.lenient) return this.packBuiltIn(item) ?? this.packForeign(item, prototype);

    if (isNative) this.refuseClass(item);
    const { name } = type;
    if (!isCopyable) {
      this.refuse(`is a ${name}, whose private state cannot be stored: pass on plain data`);
    }
    if (!isData || !this.dataClasses) {
      this.refuse(`is a ${name}: return plain data, or add ${name} to the option "classes"`);
    }
    const couldMislead =
      hasMinifiedName(type) ||
      this.vocabulary.classes.find({ name }) ||
      this.dataClasses.some((other) => other.name === name);
    return { ...(couldMislead ? { $: 'object' } : { $: 'class', name }), ...this.packOwn(item) };
  }

  private knownTag(item: object, prototype: object): ClassTag | undefined {
    const registered = this.vocabulary.classes.tagOf(prototype);
    if (registered) return registered;
    const index = this.dataClasses?.findIndex((type) => type.prototype === prototype) ?? -1;
    if (index >= 0) return tagOf(classOf(item), `argument ${index}`);

    // Only an owner that comes back with its class can be asked again.
    const [owner, field] = [this.ancestors.at(-2), this.path.at(-1)];
    if (!owner || !this.owners?.has(owner) || typeof field !== 'string') return undefined;
    const declared = declaredClassOf(owner, field);
    return declared?.prototype === prototype ? tagOf(declared, DECLARED) : undefined;
  }

  /** Finds a converter that makes instances of this class, and so can lead a reader to it. */
  private convertedTag(item: object): (ClassTag & { sample: unknown }) | undefined {
    const type = classOf(item);
    const { shape, isData } = traitsOf(Object.getPrototypeOf(item) as object);
    for (const [id, converter] of this.vocabulary.converters) {
      // An SDK has two copies of each class: one for `import`, and one for `require`.
      const found = convert(converter, item, (made) =>
        converter.field
          ? classOf(made) === type
          : !isData && traitsOf(Object.getPrototypeOf(made) as object).shape === shape,
      );
      if (found) return { name: type.name, id, code: true, sample: found.data };
    }
    return undefined;
  }

  /** Fields that are not enumerable stay so, and are never a reason to refuse their object. */
  private packOwn(item: object, type?: Class): { v: Fields; hidden?: Fields } {
    if (type) (this.owners ??= new Set()).add(item);
    const keys = Object.keys(item);
    const names = Object.getOwnPropertyNames(item);
    const isHeaders = this.lenient && this.path.at(-1) === 'headers';
    if (isHeaders) return this.packHeaders(item, names);
    const v = this.packFields(item, keys, type);
    if (names.length === keys.length) return { v };
    const others = names.filter((name) => !Object.hasOwn(v, name));
    return { v, hidden: this.leniently(() => this.packFields(item, others, type), true) };
  }

  private packFields(item: object, names: string[], type?: Class): Fields {
    const fields: Fields = {};
    for (const name of names) setField(fields, name, this.child(item, name, type));
    return fields;
  }

  private child(owner: object, step: string | number, type?: Class): unknown {
    const depth = this.ancestors.length;
    if (depth > MAX_DEPTH) this.refuse(`is nested more than ${MAX_DEPTH} deep`);
    const { bytes, ceiling, lenient } = this;
    const pathLength = this.path.push(step);
    let hasOwnRoom = false;
    let packed: unknown;
    try {
      const value = (owner as Fields)[step];
      if (this.inClient && belongsToClient(String(step), value)) this.refuse(CREDENTIAL);
      hasOwnRoom = lenient && (this.limits.limitsEveryPart || isBulk(value));
      if (hasOwnRoom) this.ceiling = bytes + this.limits.maxPartBytes;
      packed = type ? this.packMember(owner, String(step), value, type) : this.pack(value);
    } catch (error) {
      const isLeftOut = error instanceof TooLarge ? hasOwnRoom : lenient;
      if (!isLeftOut && !(error instanceof LeftOutError)) throw error;
      const why = Refusal.reasonOf(error);
      packed = { $: 'omitted', why };
      this.bytes = bytes + why.length;
      this.ancestors.length = depth;
      this.path.length = pathLength;
    }
    this.path.pop();
    this.ceiling = ceiling;
    this.count(typeof step === 'string' ? step.length : 0);
    return packed;
  }

  /** A field of a known class, which has a second chance if a converter is its own. */
  private packMember(owner: object, name: string, value: unknown, type: Class): unknown {
    // decimal.js and big.js give each instance its constructor as a field.
    if (name === 'constructor' && value === type) return { $: 'constructor' };
    if (typeof value !== 'object' || value === null) return this.pack(value);
    for (const [id, converter] of this.vocabulary.converters) {
      const { field } = converter;
      if (field?.name !== name || !(owner instanceof field.owner) || this.accepts(value)) continue;
      const found = convert(converter, value, (made) => looksTheSame(made, value));
      if (found) return { $: 'converted', id, v: found.data };
    }
    return this.pack(value);
  }

  private accepts(value: object): boolean {
    return attempt(() => new Packer(this.vocabulary, this.limits, false).pack(value)) !== undefined;
  }

  private packBuiltIn(item: object): unknown {
    if (types.isMap(item)) return { $: 'Map', v: this.pack([...item]) };
    if (types.isSet(item)) return { $: 'Set', v: this.pack([...item]) };
    if (types.isDate(item)) return { $: 'Date', v: String(item.getTime()) };
    if (types.isUint8Array(item)) return { $: 'Uint8Array', v: this.base64(item) };
    if (types.isArrayBuffer(item))
      return { $: 'ArrayBuffer', v: this.base64(new Uint8Array(item)) };
    if (isResponse(item)) return this.packResponse(item);
    if (Symbol.iterator in item && (this.path.at(-1) === 'headers' || 'getSetCookie' in item)) {
      const pairs = Array.from(item as Iterable<[string, unknown]>);
      const headers = Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value]));
      return { $: 'Headers', ...this.packHeaders(headers, Object.keys(headers)) };
    }
    if (traitsOf(Object.getPrototypeOf(item) as object).isNative && !types.isNativeError(item)) {
      this.refuseClass(item);
    }
    return undefined;
  }

  private packResponse(response: Response): unknown {
    const names = ['status', 'statusText', 'ok', 'redirected', 'type', 'headers'];
    const { url } = response;
    const hidden = {
      ...this.packFields(response, names),
      ...(url.includes('?') ? omitted(['url'], CREDENTIAL) : { url }),
    };
    const body = bodyOf(response);
    const content = body
      ? this.packFields({ body }, ['body'])
      : omitted(['body'], 'was not at hand: read it inside the call, and return that');
    const v = this.packFields(response, Object.keys(response));
    return { $: 'Response', ...content, v, hidden };
  }

  private packHeaders(headers: object, names: string[]): { v: Fields; hidden?: Fields } {
    const secret = names.filter(isSecretHeader);
    const v = this.packFields(
      headers,
      names.filter((name) => !secret.includes(name)),
    );
    return { v, hidden: secret.length > 0 ? omitted(secret, CREDENTIAL) : undefined };
  }

  /** An instance of a class that no reader knows: its fields, and what its getters gave. */
  private packForeign(item: object, prototype: object): unknown {
    const { getters, methods, shape, isData } = traitsOf(prototype);
    const head = { $: 'foreign', name: classOf(item).name };
    if (isData) return { ...head, ...this.packOwn(item) };
    if (isConnection(item)) {
      const kept = [...Object.keys(item), ...getters].filter(isAnswerField);
      if (kept.length === 0) this.refuse('is a connection or a stream');
      const others = Object.keys(item).filter((name) => !isAnswerField(name) && name[0] !== '_');
      const hidden = omitted(others, 'is part of a connection');
      return { $: 'object', v: this.packFields(item, kept), hidden };
    }

    const isError = types.isNativeError(item);
    return this.leniently(() => {
      const own = isError ? withoutStack(item) : item;
      const callable = methods.filter((name) => /^(toJSON|toString|valueOf)$/.test(name));
      const returns: Fields = {};
      for (const name of isError ? [] : callable) {
        const result = attempt((): unknown => (item as Record<string, () => unknown>)[name]());
        if (result !== undefined && result !== item) returns[name] = result;
      }
      // Text that was made of fields may quote those that are left out.
      const hasClient = attempt(() => Object.entries(item).some((it) => belongsToClient(...it)));
      if (hasClient !== false) Reflect.deleteProperty(returns, 'toString');
      return {
        ...head,
        shape,
        error: isError || undefined,
        ...this.packOwn(own),
        inherited: this.packFields(item, getters),
        returns: this.packFields(returns, Object.keys(returns)),
        methods: isError ? methods.filter((name) => !callable.includes(name)) : methods,
      };
    }, true);
  }

  private leniently<T>(work: () => T, inClient = this.inClient): T {
    const before = { lenient: this.lenient, inClient: this.inClient };
    this.lenient = true;
    this.inClient = inClient;
    try {
      return work();
    } finally {
      ({ lenient: this.lenient, inClient: this.inClient } = before);
    }
  }

  private base64(bytes: Uint8Array): string {
    this.count(Math.ceil(bytes.length / 3) * 4);
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64');
  }

  private count(bytes: number): void {
    this.steps++;
    if ((this.bytes += bytes) > this.ceiling) throw new TooLarge();
  }

  private refuseClass(item: object): never {
    return this.refuse(`is a ${classOf(item).name}, which is not plain data`);
  }

  private refuse(reason: string): never {
    throw new Refusal(nameOfPath(this.path), reason);
  }
}

/** Sets a field, also one named `__proto__`. */
export function setField(fields: Fields, name: string, value: unknown): void {
  if (name !== '__proto__') fields[name] = value;
  else
    Object.defineProperty(fields, name, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

/** Finds JSON from which a converter makes something that passes the test. */
function convert(
  converter: Converter,
  value: object,
  passes: (made: object) => boolean,
): { data: unknown } | undefined {
  const converted = attempt(() => converter.to(value));
  // A driver hands `from` the text of a numeric column, whatever `to` has made.
  const forms = [() => JSON.stringify(converted), () => JSON.stringify(String(converted))];
  for (const form of converted === undefined ? [] : forms) {
    const isFound = attempt(() => {
      const made = converter.from(JSON.parse(form()));
      return typeof made === 'object' && made !== null && passes(made);
    });
    if (isFound) return { data: JSON.parse(form()) };
  }
  return undefined;
}

/** Private state cannot be compared, but what getters, `toJSON` and `toString` make of it can. */
function looksTheSame(one: object, other: object): boolean {
  const views: ((value: object) => unknown)[] = [
    (value) => value,
    (value) => inspect(value, { showHidden: true, getters: true, depth: MAX_DEPTH }),
    (value) => attempt(() => JSON.stringify(value)),
    String,
  ];
  return views.every((view) => isDeepStrictEqual(view(one), view(other)));
}

function isBulk(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return Symbol.iterator in value || types.isArrayBuffer(value) || Object.keys(value).length > 256;
}

function omitted(names: string[], why: string): Fields {
  return Object.fromEntries(names.map((name) => [name, { $: 'omitted', why }]));
}

function withoutStack(error: object): object {
  const descriptors = Object.getOwnPropertyDescriptors(error);
  delete descriptors.stack;
  return Object.create(null, descriptors) as object;
}

/** Nothing if the application's code throws. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
