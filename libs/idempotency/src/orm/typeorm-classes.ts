import {
  type DataSource,
  DeleteResult,
  type EntityMetadata,
  InsertResult,
  UpdateResult,
} from 'typeorm';
import type { Class } from '../core/classes';
import type { Codec } from '../core/codec';

/**
 * Lets what TypeORM returns be stored: entities with their embedded classes and the values of their
 * transformers, and the results of writes. Each is known by its table, which no bundler renames.
 */
export function registerEntities(codec: Codec, { entityMetadatas: all }: DataSource): void {
  for (const [name, type] of Object.entries({ InsertResult, UpdateResult, DeleteResult })) {
    codec.register(type, `TypeORM ${name}`);
  }
  const byName = Map.groupBy(all, ({ name }) => name);
  const byTable = Map.groupBy(all, tableOf);
  for (const entity of all) {
    const { target, name, tablePath } = entity;
    const table = tableOf(entity);
    // Where two classes map one table, it cannot say which of them a record holds.
    const id = byTable.get(table)!.length === 1 ? table : undefined;
    if (isClass(target)) {
      const hasNamesake = byName.get(name)!.some((other) => other.tablePath !== tablePath);
      codec.register(target, hasNamesake ? `${name} in ${tablePath}` : undefined, id);
    }
    registerColumns(codec, entity, id ?? `${table} as ${name}`);
  }
}

function registerColumns(codec: Codec, entity: EntityMetadata, table: string): void {
  for (const { type, propertyPath } of entity.allEmbeddeds) {
    if (isClass(type)) codec.register(type, `${table}.${propertyPath}`);
  }
  for (const { transformer, embeddedMetadata, propertyName, propertyPath } of entity.columns) {
    if (!transformer) continue;
    const steps = [transformer].flat();
    const owner = embeddedMetadata?.type ?? entity.target;
    codec.registerConverter(`${table}.${propertyPath}`, {
      to: (value) => steps.reduce((data, step): unknown => step.to(data), value),
      from: (data) => steps.reduceRight((value, step): unknown => step.from(value), data),
      field: { owner: isClass(owner) ? owner : Object, name: propertyName },
    });
  }
}

function tableOf({ tablePath, discriminatorColumn, discriminatorValue }: EntityMetadata): string {
  return discriminatorColumn ? `${tablePath}(${discriminatorValue})` : tablePath;
}

/** An `EntitySchema` has a name or `Object` in place of a class. */
function isClass(type: unknown): type is Class {
  return typeof type === 'function' && type.name !== 'Object';
}
