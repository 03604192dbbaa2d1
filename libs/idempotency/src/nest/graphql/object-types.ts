import type { Type } from '@nestjs/common';
import { hasMinifiedName } from '../../core/classes';
import type { Codec } from '../../core/codec';
import { nestGraphql } from '../optional-packages';

/**
 * Lets `@ObjectType()` classes be stored. A replayed value must have its class, because serializers
 * hide fields by it and unions are resolved by it.
 */
export function registerObjectTypes(codec: Codec): void {
  const all = nestGraphql().TypeMetadataStorage.getObjectTypesMetadata();
  for (const [name, namesakes] of Map.groupBy(all, (type) => type.name)) {
    const classes = new Set(namesakes.map(({ target }) => target as Type));
    // Of two classes with one name, a replay might get the one that hides less.
    if (classes.size > 1) continue;
    const [type] = classes;
    // A type without a name of its own is named after its class, and so by the bundler.
    if (name !== type.name || !hasMinifiedName(type)) codec.register(type, `GraphQL ${name}`);
    else if (!namesakes[0].isAbstract) codec.register(type);
  }
}
