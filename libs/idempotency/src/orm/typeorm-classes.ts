import { type DataSource, DeleteResult, InsertResult, UpdateResult } from 'typeorm';
import type { Class } from '../core/classes';
import type { Codec } from '../core/codec';
import { type Mapping, mappingsOf } from './typeorm-internals';

/**
 * Lets what TypeORM returns be stored: entities with their embedded classes and the values of their
 * transformers, and the results of writes. Each is known by its table, which no bundler renames.
 */
export function registerEntities(codec: Codec, dataSource: DataSource): void {
  for (const [name, type] of Object.entries({ InsertResult, UpdateResult, DeleteResult })) {
    codec.register(type, `TypeORM ${name}`);
  }
  const all = mappingsOf(dataSource);
  const byName = Map.groupBy(all, ({ name }) => name);
  const byTable = Map.groupBy(all, tableOf);
  for (const entity of all) {
    const { type, name } = entity;
    const table = tableOf(entity);
    // Where two classes map one table, it cannot say which of them a record holds.
    const id = byTable.get(table)!.length === 1 ? table : undefined;
    if (isClass(type)) {
      const hasNamesake = byName.get(name)!.some((other) => other.table !== entity.table);
      codec.register(type, hasNamesake ? `${name} in ${entity.table}` : undefined, id);
    }
    registerColumns(codec, entity, id ?? `${table} as ${name}`);
  }
}

function registerColumns(codec: Codec, entity: Mapping, table: string): void {
  for (const { type, path } of entity.embedded) {
    if (isClass(type)) codec.register(type, `${table}.${path}`);
  }
  for (const { owner, name, path, steps } of entity.transformed) {
    codec.registerConverter(`${table}.${path}`, {
      to: (value) => steps.reduce((data, step): unknown => step.to(data), value),
      from: (data) => steps.reduceRight((value, step): unknown => step.from(value), data),
      field: { owner: isClass(owner) ? owner : Object, name },
    });
  }
}

function tableOf({ table, discriminator }: Mapping): string {
  return discriminator === undefined ? table : `${table}(${discriminator})`;
}

/** An `EntitySchema` has a name or `Object` in place of a class. */
function isClass(type: unknown): type is Class {
  return typeof type === 'function' && type.name !== 'Object';
}
