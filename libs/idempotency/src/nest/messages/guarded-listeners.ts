import { Injectable, type Type } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../../core/errors';
import { DEDUPLICATED } from '../deduplicated/deduplicated.interceptor';
import { Handlers } from '../handlers';
import { listenerOf } from './pattern';

/** The message handlers that have `@Idempotent()` or `@Deduplicated`. */
@Injectable()
export class GuardedListeners {
  private readonly names = new Map<object | undefined, string>();

  constructor(handlers: Handlers, discovery: DiscoveryService, scanner: MetadataScanner) {
    for (const { name, listener } of handlers.all()) {
      if (listener) this.names.set(listener.extras, name);
    }
    const idempotent = new Set(this.names.keys());
    for (const { metatype } of discovery.getControllers()) {
      const prototype = (metatype as Type).prototype as Record<string, object>;
      for (const property of scanner.getAllMethodNames(prototype)) {
        const listener = listenerOf(prototype[property]);
        if (!listener || !Reflect.hasMetadata(DEDUPLICATED, prototype[property])) continue;
        const name = `${metatype!.name}.${property}`;
        if (idempotent.has(listener.extras)) {
          throw new IdempotencySetupError(
            `${name} has both @Idempotent() and @Deduplicated, which would disagree on when its message is handled. Keep @Deduplicated if it only writes to the database, and otherwise @Idempotent().`,
          );
        }
        this.names.set(listener.extras, name);
      }
    }
  }

  get isEmpty(): boolean {
    return this.names.size === 0;
  }

  /** The method behind one of a server's handlers, if it is guarded. */
  nameOf({ extras }: { extras?: object }): string | undefined {
    return this.names.get(extras);
  }
}
