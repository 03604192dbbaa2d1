import type { ModuleMetadata } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { IdempotencyModule } from 'payonce';
import type { DataSource } from 'typeorm';

/** Starts a module on a borrowed data source, so that a refused start leaves nothing open. */
export async function tryToStart(dataSource: DataSource, parts: ModuleMetadata): Promise<void> {
  const imports = [IdempotencyModule.forRoot({ scope: () => 'a', dataSource, connections: 0 })];
  const module = await Test.createTestingModule({ ...parts, imports }).compile();
  await (await module.init()).close();
}
