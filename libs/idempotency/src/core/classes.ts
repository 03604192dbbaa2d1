import { createHash } from 'node:crypto';
import { IdempotencySetupError } from './errors';

/** A class, whatever its constructor takes. */
export type Class = abstract new (...values: never[]) => unknown;

/** How a record says which class an instance had. This is a stored format. */
export interface ClassTag {
  name: string;
  /** What the class is to the application, such as the entity of a table. No bundler changes it. */
  id?: string;
  /** Stands in for a minified name. */
  shape?: string;
  /** The class has getters or methods, so its fields alone are not the same value. */
  code?: true;
}

/** What a class adds to the fields of its instances. */
export interface Traits {
  getters: string[];
  methods: string[];
  /** It keeps state in `#private` fields or a `WeakMap`, which nothing outside can copy. */
  isPrivate: boolean;
  /** It is or extends a class of the engine, such as `Map` or `Error`. */
  isNative: boolean;
  /** It has none of the above. */
  isData: boolean;
  /** A digest of the names of its members, which minifiers leave alone. */
  shape: string;
}

/** The classes that records may name. */
export class Classes {
  private readonly tags = new Map<object, ClassTag>();
  private readonly byName = new Map<string, Class>();
  private readonly byId = new Map<string, Class>();
  private readonly withoutId = new Set<Class>();

  /** Records get a class's first name, and are read under any of its names. */
  add(type: Class, givenName?: string, id?: string): void {
    const name = givenName ?? (hasMinifiedName(type) ? undefined : type.name);
    const prototype = type.prototype as object;
    const isNew = !this.tags.has(prototype);
    if (name !== undefined && !this.byName.has(name)) this.byName.set(name, type);
    if (id !== undefined) this.byId.set(id, type);
    if (!isNew) return;

    if (name !== undefined && this.byName.get(name) !== type) {
      throw new IdempotencySetupError(
        `Two classes that PayOnce may store are both named "${name}". Rename one.`,
      );
    }
    const tag = { ...tagOf(type, id), name: name ?? type.name };
    if (id === undefined) {
      if (name === undefined) tag.shape = this.uniqueShapeOf(type);
      this.withoutId.add(type);
    }
    this.tags.set(prototype, tag);
  }

  /** Nothing for a class that was not added. */
  tagOf(prototype: object): ClassTag | undefined {
    return this.tags.get(prototype);
  }

  /** The one class that a tag can mean. Nothing if there is none, or any doubt. */
  find({ name, id, shape }: ClassTag): Class | undefined {
    if (shape !== undefined) {
      const alike = this.withShape(shape);
      return alike.length === 1 ? alike[0] : undefined;
    }
    const named = this.byName.get(name);
    const identified = id === undefined ? undefined : this.byId.get(id);
    return named && identified && named !== identified ? undefined : (identified ?? named);
  }

  private uniqueShapeOf(type: Class): string {
    const { shape } = traitsOf(type.prototype as object);
    const [twin] = this.withShape(shape);
    if (!twin) return shape;
    throw new IdempotencySetupError(
      `The classes "${twin.name}" and "${type.name}" have minified names and the same members, so the next build could take a stored one for the other. Let the bundler keep class names (esbuild: keepNames; terser: keep_classnames).`,
    );
  }

  private withShape(shape: string): Class[] {
    return [...this.withoutId].filter((type) => traitsOf(type.prototype as object).shape === shape);
  }
}

/** The tag of a class under its own name. */
export function tagOf(type: Class, id?: string): ClassTag {
  const code = traitsOf(type.prototype as object).isData ? undefined : true;
  return { name: type.name, id, code };
}

/** Whether a bundler may have chosen the name, and may give it to another class next time. */
export function hasMinifiedName(type: Class): boolean {
  const { name } = type;
  if (name.length > 3) return false;
  // A `Fee` or a `Tx` that a person named still has the spaces that a minifier takes out.
  const head = /^class [^{]*(?<= )\{/.exec(sourceOf(type))?.[0];
  return !(head && /^[A-Z]/.test(name) && (name.length === 3 || head.includes(` ${name} `)));
}

/** The class of an instance, or of a prototype. */
export function classOf(instance: object): Class {
  return typeof instance.constructor === 'function' ? (instance.constructor as Class) : Object;
}

/** The class that TypeScript recorded for a field, as it does for every decorated one. */
export function declaredClassOf(owner: object, field: string): Class | undefined {
  const { getMetadata } = Reflect as { getMetadata?: (...key: unknown[]) => unknown };
  const type = getMetadata?.('design:type', owner, field);
  return typeof type === 'function' && type !== Object ? (type as Class) : undefined;
}

/** Whether this is `Object.prototype`, of any realm, or no prototype at all. */
export function isPlain(prototype: object | null): boolean {
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

// The last two are what compilers make of `#private` for older targets.
const PRIVATE_STATE = /this\.#|\.[gs]et\(this[,)]|private_?(?:field_?)?(?:get|set)\w*\)?\(this\b/i;
const ASSIGNED_FIELD = /(?<=this\.)[\w$]+(?=\s*=[^=])|(?<=\(this,\s*")[\w$]+/g;
const DECLARED_FIELD = /(?<=^|[;}])\s*[\w$]+\s*(?=[=;]|$)/g;

const knownTraits = new WeakMap<object, Traits>();

/** Looks at a prototype and those above it. */
export function traitsOf(prototype: object): Traits {
  const known = knownTraits.get(prototype);
  if (known) return known;

  const getters = new Set<string>();
  const methods = new Set<string>();
  const sources: string[] = [];
  for (let level = prototype; !isPlain(level); level = Object.getPrototypeOf(level) as object) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (name === 'constructor') sources.push(sourceOf(classOf(level)));
      else (typeof member.value === 'function' ? methods : getters).add(name);
    }
  }
  const isPrivate = sources.some((source) => PRIVATE_STATE.test(source));
  const isNative = sources.some((source) => /^function \w+\(\) \{ \[native code/.test(source));
  const members = [...new Set([...getters, ...methods, ...sources.flatMap(fieldsIn)])].sort();
  const traits: Traits = {
    getters: [...getters],
    methods: [...methods],
    isPrivate,
    isNative,
    isData: getters.size + methods.size === 0 && !isPrivate && !isNative,
    shape: createHash('sha256').update(members.join()).digest('hex').slice(0, 16),
  };
  knownTraits.set(prototype, traits);
  return traits;
}

/** The fields that a class's source declares or assigns. Its constructor is never run. */
function fieldsIn(source: string): string[] {
  let depth = 0;
  let outline = '';
  for (const character of source) {
    if (character === '}') depth--;
    if (depth === 1) outline += character;
    if (character === '{') depth++;
  }
  const fields = [
    ...(source.match(ASSIGNED_FIELD) ?? []),
    ...(outline.match(DECLARED_FIELD) ?? []),
  ];
  return fields.map((field) => field.trim());
}

function sourceOf(type: Class): string {
  return Function.prototype.toString.call(type);
}
