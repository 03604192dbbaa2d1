import {
  type Class,
  classOf,
  type ClassTag,
  declaredClassOf,
  hasMinifiedName,
  traitsOf,
} from './classes';
import { errorOfGap, gap, LeftOutError, RecordedHeaders, restoreResponse } from './foreign-values';
import { DECLARED, type Fields, nameOfPath, setField, STAND_IN, type Vocabulary } from './packer';

/** An object with a `$` field. Which of the others it has depends on that. */
interface Tagged extends ClassTag {
  $: string;
  v: unknown;
  hidden?: Fields;
  why: string;
  sample?: unknown;
  items: unknown[];
  body: unknown;
  error?: true;
  inherited?: Fields;
  returns?: Fields;
  methods?: string[];
}

/** Turns what a `Packer` made back into one value. No constructor of the application runs. */
export class Unpacker {
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly display: boolean,
    private readonly dataClasses?: readonly Class[],
  ) {}

  unpack(item: unknown, owner?: object): unknown {
    if (typeof item !== 'object' || item === null) return item;
    if (Array.isArray(item)) return this.unpackArray(item);
    if (!Object.hasOwn(item, '$')) return this.define({}, item as Fields);

    const node = item as Tagged;
    const text = node.v as string;
    switch (node.$) {
      case 'undefined':
        return undefined;
      case 'number':
        return Number(text);
      case 'bigint':
        return BigInt(text);
      case 'Date':
        return new Date(Number(text));
      case 'Buffer':
        return Buffer.from(text, 'base64');
      case 'object':
        return this.fill({}, node);
      case 'Array':
        return this.fill(this.unpackArray(node.items), node);
      case 'class':
        return this.unpackInstance(node, owner);
      case 'converted':
        return this.vocabulary.converters.get(node.id!)?.from(node.v) ?? this.asData(node, node.v);
      case 'foreign':
        return this.unpackForeign(node);
      case 'omitted':
        return this.gap(node.why);
      case 'function':
        return this.missingFunction('is a function');
      default:
        return this.unpackBuiltIn(node);
    }
  }

  private unpackBuiltIn(node: Tagged): unknown {
    const entries = (): [unknown, unknown][] => this.unpackArray(node.v as unknown[]) as never;
    const bytes = (): Uint8Array => new Uint8Array(Buffer.from(node.v as string, 'base64'));
    const { display } = this;
    switch (node.$) {
      case 'Map':
        return display ? entries() : this.collect(() => new Map(entries()));
      case 'Set':
        return display ? entries() : this.collect(() => new Set(entries()));
      case 'Uint8Array':
        return bytes();
      case 'ArrayBuffer':
        return bytes().buffer;
      case 'Headers':
        return this.fill(display ? {} : new RecordedHeaders(), node);
      case 'Response': {
        const body = this.child('body', node.body);
        const status = node.hidden?.status as number;
        return this.fill(display ? { body } : restoreResponse(body, status), node);
      }
    }
    throw new Error('it holds a value of an unknown type');
  }

  /** A collection has no place for a getter, so it is left out whole if an entry was. */
  private collect(make: () => object): unknown {
    try {
      return make();
    } catch (error) {
      if (error instanceof LeftOutError) return gap(error);
      throw error;
    }
  }

  private unpackArray(items: unknown[]): unknown[] {
    const array = new Array<unknown>(items.length);
    for (let index = 0; index < items.length; index++) {
      const value = this.child(index, items[index]);
      if (errorOfGap(value)) defineField(array, index, value, true);
      else array[index] = value;
    }
    return array;
  }

  private unpackInstance(node: Tagged, owner?: object): unknown {
    const type = this.findClass(node, owner);
    if (!type) return this.asData(node, this.fill({}, node));
    return this.fill(Object.create(type.prototype as object) as object, node, type);
  }

  private findClass(node: Tagged, owner?: object): Class | undefined {
    const { id, name, shape, sample } = node;
    if (sample !== undefined) {
      const made = this.vocabulary.converters.get(id!)?.from(sample);
      return typeof made === 'object' && made ? classOf(made) : undefined;
    }
    const argument = /^argument (\d+)$/.exec(id ?? '');
    const declared =
      id === DECLARED
        ? owner && declaredClassOf(owner, String(this.path.at(-1)))
        : argument && this.dataClasses?.[Number(argument[1])];
    const isNamed = (type: Class): boolean => type.name === name && !hasMinifiedName(type);
    if (declared && isNamed(declared)) return declared;
    const mayBeArgument = argument || (id === undefined && shape === undefined);
    const named = mayBeArgument ? this.dataClasses?.find(isNamed) : undefined;
    // An interface, or a union, is declared as Object.
    const isClass =
      declared && declared.name !== 'Object' && !traitsOf(declared.prototype as object).isNative;
    return named ?? (isClass ? declared : this.vocabulary.classes.find(node));
  }

  /** What comes back of a class that is not known, if that is good enough for the reader. */
  private asData({ name = 'converted value', code, $ }: Tagged, data: unknown): unknown {
    const isWhole = $ === 'class' && !code;
    if (this.display || this.dataClasses?.length === 0 || (this.dataClasses && isWhole))
      return data;
    throw new Error(`it holds a ${name}, which is no entity and not in the option "classes"`);
  }

  private unpackForeign(node: Tagged): unknown {
    const { name, shape, inherited = {}, returns = {}, methods } = node;
    if (this.display) return this.define(this.fill({}, node), inherited);
    if (!methods) return this.fill({}, node);

    // The class may have been listed since, to bring its methods back.
    const listed = this.vocabulary.classes.find({ name });
    const traits = listed && traitsOf(listed.prototype as object);
    const instance = node.error ? new Error() : {};
    if (listed && traits && traits.shape === shape && !traits.isPrivate) {
      return this.fill(Object.setPrototypeOf(instance, listed.prototype as object), node);
    }

    const prototype = Object.create(node.error ? Error.prototype : Object.prototype) as object;
    const constructor = Object.defineProperty(() => undefined, 'name', { value: name });
    Object.defineProperties(prototype, { constructor: { value: constructor }, [STAND_IN]: {} });
    this.define(prototype, inherited, false);
    const why = `is a method of ${name}: call it inside the phase, or add ${name} to the option "classes"`;
    for (const method of methods) {
      this.path.push(method);
      const isKept = Object.hasOwn(returns, method);
      const result = isKept ? this.unpack(returns[method]) : undefined;
      const value = isKept && !errorOfGap(result) ? () => result : this.missingFunction(why);
      // A promise would call a `then`.
      if (method !== 'then') defineField(prototype, method, value, false);
      this.path.pop();
    }
    return this.fill(Object.setPrototypeOf(instance, prototype), node);
  }

  private fill<T extends object>(target: T, { v, hidden }: Tagged, type?: Class): T {
    this.define(target, v as Fields, true, type);
    return hidden ? this.define(target, hidden, this.display, type) : target;
  }

  private define<T extends object>(target: T, fields: Fields, enumerable = true, type?: Class): T {
    // Assignment is faster, but would run a class's setters.
    const mayAssign = enumerable && Object.getPrototypeOf(target) === Object.prototype;
    for (const name of Object.keys(fields)) {
      const field = fields[name];
      if (name === 'constructor' && (field as Partial<Tagged> | null)?.$ === 'constructor') {
        if (type) defineField(target, name, type, enumerable);
        continue;
      }
      const value = this.child(name, field, type && target);
      if (mayAssign && !errorOfGap(value)) setField(target as Fields, name, value);
      else defineField(target, name, value, enumerable);
    }
    return target;
  }

  private child(step: string | number, item: unknown, owner?: object): unknown {
    if (typeof item !== 'object') return item;
    this.path.push(step);
    const value = this.unpack(item, owner);
    this.path.pop();
    return value;
  }

  private gap(why: string): unknown {
    return this.display
      ? `(left out: it ${why})`
      : gap(new LeftOutError(nameOfPath(this.path), why));
  }

  /** Throws only when it is called, so that its object can still be copied and sent as JSON. */
  private missingFunction(why: string): unknown {
    if (this.display) return this.gap(why);
    const path = nameOfPath(this.path);
    const fail = (): never => {
      throw new LeftOutError(path, why);
    };
    return Object.assign(fail, { [STAND_IN]: true });
  }
}

/** Defines a field. One that was left out throws when it is read, until it is given a value. */
function defineField(
  target: object,
  name: string | number,
  value: unknown,
  enumerable: boolean,
): void {
  const error = errorOfGap(value);
  const content: PropertyDescriptor = error
    ? {
        get: (): never => {
          throw error;
        },
        set: (given: unknown) => defineField(target, name, given, enumerable),
      }
    : { value, writable: true };
  Object.defineProperty(target, name, { ...content, enumerable, configurable: true });
}
