import { Injectable, type OnModuleInit, type Type } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { AsyncLocalStorage } from 'node:async_hooks';
import { IdempotencySetupError } from '../core/errors';
import { position } from '../core/phases';
import { markedMethods, providersOf } from './marked-methods';
import { isClsService } from './nestjs-cls-internals';
import { Settings } from './settings';

/** The metadata key under which a method carries its entry's name, and a property that method. */
const RESUMABLE = 'payonce:resumable';

type Method = (this: unknown, ...values: unknown[]) => unknown;

/**
 * Marks the method that the completer calls to finish an operation whose client has gone. All the
 * operation's phases lie inside it. Its arguments are recorded with the first phase, and every
 * later attempt gets those, so they must be data and never a request or a credential.
 *
 * @param name Stored with open operations: keep it when the method is renamed.
 */
export function Resumable(name: string): MethodDecorator {
  if (typeof name !== 'string' || !/^[\x20-\x7e]{1,200}$/.test(name)) {
    throw new IdempotencySetupError(
      `@Resumable needs a name of 1 to 200 printable ASCII characters, as in @Resumable('pay').`,
    );
  }
  return (target, property, descriptor: PropertyDescriptor) => {
    const method = descriptor.value as Method;
    const types = (Reflect.getMetadata('design:paramtypes', target, property) ?? []) as Type[];
    const dataClasses = types.filter((type) => typeof type === 'function');

    const resumable: Method = async function (...given) {
      const sequence = position.getStore()?.sequence;
      if (!sequence) return method.apply(this, given);
      return await sequence.enter(name, given, { dataClasses }, (values) =>
        method.apply(this, values),
      );
    };

    // Decorators below this one have put their metadata on the method that it replaces.
    for (const key of Reflect.getOwnMetadataKeys(method)) {
      Reflect.defineMetadata(key, Reflect.getOwnMetadata(key, method), resumable);
    }
    Reflect.defineMetadata(RESUMABLE, name, resumable);
    Reflect.defineMetadata(RESUMABLE, resumable, target, property);
    descriptor.value = Object.defineProperty(resumable, 'name', { value: method.name });
  };
}

/** The entry behind a property, also if an override or another decorator has hidden its method. */
function entryAt(
  prototype: Record<string, unknown>,
  property: string,
): { name: string; method: Method } | undefined {
  const hidden = Reflect.getMetadata(RESUMABLE, prototype, property) as Method | undefined;
  for (const method of [prototype[property] as Method, hidden]) {
    const name = method && (Reflect.getMetadata(RESUMABLE, method) as string | undefined);
    if (method && name !== undefined) return { name, method };
  }
  return undefined;
}

/** The application's `@Resumable` methods, by name. */
@Injectable()
export class ResumableMethods implements OnModuleInit {
  private readonly methods = new Map<string, { instance: object; method: () => unknown }>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    const marked = markedMethods(this.discovery, this.scanner, entryAt);
    for (const { mark: entry, instance, isTransient, isRequestScoped } of marked) {
      if (isTransient || isRequestScoped) {
        throw new IdempotencySetupError(
          `@Resumable('${entry.name}') is on a ${isTransient ? 'transient' : 'request-scoped'} provider, which has no instance for the completer to call. Move it to a provider with the default scope.`,
        );
      }
      this.add(entry.name, instance, entry.method);
    }
    if (this.methods.size > 0 && this.settings.context === undefined) this.refuseUnsavedContext();
  }

  get names(): string[] {
    return [...this.methods.keys()];
  }

  /** The method of that name. It needs no arguments: inside an attempt it uses the recorded ones. */
  find(name: string): (() => unknown) | undefined {
    const found = this.methods.get(name);
    return found?.method.bind(found.instance);
  }

  private refuseUnsavedContext(): void {
    const keepsContext = (provider: object): boolean =>
      provider instanceof AsyncLocalStorage ||
      isClsService(provider) ||
      Object.values(Object.getOwnPropertyDescriptors(provider)).some(
        ({ value }) => value instanceof AsyncLocalStorage,
      );
    const found = providersOf(this.discovery).find(keepsContext);
    if (!found) return;
    throw new IdempotencySetupError(
      `${found.constructor.name} keeps a context for each request, and @Resumable('${this.names[0]}') would be resumed without it, perhaps for the wrong tenant. Give IdempotencyModule the option "context: { save, restore }", or "context: false" if no @Resumable method needs it.`,
    );
  }

  private add(name: string, instance: object, method: () => unknown): void {
    const known = this.methods.get(name) ?? { instance, method };
    if (known.method !== method || known.instance.constructor !== instance.constructor) {
      throw new IdempotencySetupError(
        `Two methods are marked @Resumable('${name}'), so the completer cannot tell which to call. Give each its own name.`,
      );
    }
    // Each may have a gateway of its own, and the other gateway would not know the key.
    if (known.instance !== instance) {
      throw new IdempotencySetupError(
        `${instance.constructor.name} is provided twice, so the completer cannot tell on which instance to call @Resumable('${name}'). Provide it in one module, and export it from there.`,
      );
    }
    this.methods.set(name, known);
  }
}
