import { Injectable, type OnModuleInit, type Type } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../../core/errors';
import { markedMethods, metadataAt } from '../marked-methods';
import { routeOf } from '../http/route';
import { listenerOf } from '../messages/pattern';
import { DEDUPLICATED } from './deduplicated.interceptor';

/** Refuses `@Deduplicated` where Nest runs no interceptor, so that every duplicate would run. */
@Injectable()
export class DeduplicatedMethods implements OnModuleInit {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
  ) {}

  onModuleInit(): void {
    const methods = markedMethods(this.discovery, this.scanner, metadataAt(DEDUPLICATED));
    for (const { instance, property, method } of methods) {
      const type = instance.constructor as Type;
      if (routeOf(type, property) ?? listenerOf(method)) continue;
      throw new IdempotencySetupError(
        `@Deduplicated on ${type.name}.${property} would protect nothing: the method is no route or message handler. Use Inbox.once inside it.`,
      );
    }
  }
}
