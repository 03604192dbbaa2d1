import type { DiscoveryService, MetadataScanner } from '@nestjs/core';

type Method = (...values: unknown[]) => unknown;

/** A method of a provider or a controller, and what a decorator has put on it. */
export interface MarkedMethod<Mark> {
  mark: Mark;
  instance: object;
  property: string;
  method: Method;
  /** It has no instance to call outside a request. */
  isRequestScoped: boolean;
}

/** The application's methods that carry metadata under this key. */
export function* markedMethods<Mark>(
  discovery: DiscoveryService,
  scanner: MetadataScanner,
  key: string,
): Generator<MarkedMethod<Mark>> {
  for (const wrapper of [...discovery.getProviders(), ...discovery.getControllers()]) {
    const instance: unknown = wrapper.instance;
    if (typeof instance !== 'object' || !instance) continue;
    const prototype = Object.getPrototypeOf(instance) as Record<string, Method> | null;
    for (const property of scanner.getAllMethodNames(prototype)) {
      const method = prototype![property];
      const mark = Reflect.getMetadata(key, method) as Mark | undefined;
      if (mark === undefined) continue;
      yield {
        mark,
        instance,
        property,
        method,
        isRequestScoped: !wrapper.isDependencyTreeStatic(),
      };
    }
  }
}
