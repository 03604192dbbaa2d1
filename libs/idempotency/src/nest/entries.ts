import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../core/errors';
import { markedMethods } from './marked-methods';
import { entryAt } from './resumable.decorator';

/** The application's `@Resumable` methods, by name. */
@Injectable()
export class Entries implements OnModuleInit {
  private readonly methods = new Map<string, { instance: object; method: () => unknown }>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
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
  }

  get names(): string[] {
    return [...this.methods.keys()];
  }

  /** The method of that name. It needs no arguments: inside an attempt it uses the recorded ones. */
  find(name: string): (() => unknown) | undefined {
    const found = this.methods.get(name);
    return found?.method.bind(found.instance);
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
