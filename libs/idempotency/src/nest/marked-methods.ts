import type { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { types } from 'node:util';
import { lifetimeOf } from './internals';

type Method = (...values: unknown[]) => unknown;

/** Finds what a decorator has put on a method, if anything. */
export type MarkReader<Mark> = (
  prototype: Record<string, Method>,
  property: string,
) => Mark | undefined;

/** A method of a provider or a controller, and what a decorator has put on it. */
export interface MarkedMethod<Mark> {
  mark: Mark;
  instance: object;
  property: string;
  method: Method;
  /** It has no instance to call outside a request. */
  isRequestScoped: boolean;
  /** It has an instance for each of its users. */
  isTransient: boolean;
}

/** Reads the mark from a method's metadata. */
export function metadataAt<Mark>(key: string): MarkReader<Mark> {
  return (prototype, property) => Reflect.getMetadata(key, prototype[property]) as Mark | undefined;
}

/** The application's methods that carry a mark. */
export function* markedMethods<Mark>(
  discovery: DiscoveryService,
  scanner: MetadataScanner,
  markAt: MarkReader<Mark>,
): Generator<MarkedMethod<Mark>> {
  for (const wrapper of [...discovery.getProviders(), ...discovery.getControllers()]) {
    const instance: unknown = wrapper.instance;
    if (typeof instance !== 'object' || !instance) continue;
    const prototype = Object.getPrototypeOf(instance) as Record<string, Method> | null;
    for (const property of scanner.getAllMethodNames(prototype)) {
      const mark = markAt(prototype!, property);
      if (mark === undefined) continue;
      yield {
        mark,
        instance,
        property,
        method: prototype![property],
        ...lifetimeOf(wrapper),
      };
    }
  }
}

/** The application's providers that are objects. A proxy may throw when it is touched outside a request. */
export function providersOf(discovery: DiscoveryService): object[] {
  return discovery
    .getProviders()
    .map(({ instance }): unknown => instance)
    .filter(
      (instance) => typeof instance === 'object' && instance && !types.isProxy(instance),
    ) as object[];
}
