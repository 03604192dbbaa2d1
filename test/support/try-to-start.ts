import type { ModuleMetadata } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { IdempotencyModule, type IdempotencyOptions } from 'payonce';
import type { DataSource } from 'typeorm';

/** Starts a module on a borrowed data source, so that a refused start leaves nothing open. */
export async function tryToStart(
  dataSource: DataSource,
  parts: ModuleMetadata,
  options?: Partial<IdempotencyOptions>,
): Promise<void> {
  const root = IdempotencyModule.forRoot({
    scope: () => 'a',
    dataSource,
    connections: 0,
    ...options,
  });
  const imports = [root, ...(parts.imports ?? [])];
  const module = await Test.createTestingModule({ ...parts, imports }).compile();
  await (await module.init()).close();
}
