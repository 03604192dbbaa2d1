import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../errors';
import { RESUMABLE } from './resumable.decorator';

type Instance = Record<string, (() => unknown) | undefined>;

/** The application's `@Resumable` methods, by name. */
@Injectable()
export class Entries implements OnModuleInit {
  private readonly methods = new Map<string, { instance: Instance; method: () => unknown }>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
  ) {}

  onModuleInit(): void {
    for (const wrapper of [...this.discovery.getProviders(), ...this.discovery.getControllers()]) {
      const instance = wrapper.instance as Instance | undefined;
      if (typeof instance !== 'object' || !instance) continue;
      const prototype = Object.getPrototypeOf(instance) as Instance | null;
      for (const property of this.scanner.getAllMethodNames(prototype)) {
        const method = prototype![property]!;
        const name = Reflect.getMetadata(RESUMABLE, method) as string | undefined;
        if (name === undefined) continue;
        if (!wrapper.isDependencyTreeStatic()) {
          throw new IdempotencySetupError(
            `@Resumable('${name}') is on a request-scoped provider, but the completer has no request. Move it to a provider with the default scope.`,
          );
        }
        this.add(name, instance, method);
      }
    }
  }

  get names(): string[] {
    return [...this.methods.keys()];
  }

  /** The method of that name. It needs no arguments: inside an attempt it uses the recorded ones. */
  find(name: string): (() => unknown) | undefined {
    const found = this.methods.get(name);
    return found?.method.bind(found.instance);
  }

  private add(name: string, instance: Instance, method: () => unknown): void {
    const known = this.methods.get(name)?.instance ?? instance;
    const sameMethod = (this.methods.get(name)?.method ?? method) === method;
    if (!sameMethod || known.constructor !== instance.constructor) {
      throw new IdempotencySetupError(
        `Two methods are marked @Resumable('${name}'), so the completer cannot tell which to call. Give each its own name.`,
      );
    }
    this.methods.set(name, { instance, method });
  }
}
