import type { INestApplication, ModuleMetadata, NestApplicationOptions } from '@nestjs/common';
import type { AbstractHttpAdapter } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Test } from '@nestjs/testing';
import { TypeOrmModule } from '@nestjs/typeorm';
import type { IncomingMessage } from 'node:http';
import { IdempotencyModule, type IdempotencyOptions } from 'payonce';
import { DataSource } from 'typeorm';
import type { TestDatabase } from './database';

/** The two platforms that every HTTP promise holds on. */
export const PLATFORMS = ['express', 'fastify'] as const;

/** What a test's application consists of. */
export interface AppSetup extends ModuleMetadata {
  database: Pick<TestDatabase, 'options'>;
  platform?: (typeof PLATFORMS)[number];
  /** In place of the platform's usual one. */
  adapter?: AbstractHttpAdapter;
  /** The scope is the `X-Account` header, or `account`. */
  idempotency?: Partial<IdempotencyOptions>;
  typeorm?: Partial<TestDatabase['options']>;
  /** Logs nothing unless it is given a logger, or `TEST_LOGS` is set. */
  nest?: NestApplicationOptions;
  /** Runs before the application starts. */
  configure?: (app: INestApplication) => unknown;
}

/** An application that listens on loopback. */
export interface TestApp {
  nest: INestApplication;
  url: string;
  dataSource: DataSource;
  /** Posts JSON, with a key unless it is `undefined`. */
  post(path: string, key: string | undefined, body?: unknown, init?: PostInit): Promise<Response>;
  close(): Promise<void>;
}

type PostInit = Omit<RequestInit, 'headers'> & { headers?: Record<string, string> };

/** Starts an application with TypeORM and `IdempotencyModule`. */
export async function startApp(setup: AppSetup): Promise<TestApp> {
  const { database, platform, idempotency, typeorm, nest: options, configure, ...rest } = setup;
  const {
    adapter = platform === 'fastify' ? new FastifyAdapter() : new ExpressAdapter(),
    ...parts
  } = rest;
  const module = await Test.createTestingModule({
    ...parts,
    imports: [
      TypeOrmModule.forRoot({ ...database.options, retryAttempts: 0, ...typeorm }),
      IdempotencyModule.forRoot({
        scope: (request: IncomingMessage) => String(request.headers['x-account'] ?? 'account'),
        ...idempotency,
      }),
      ...(parts.imports ?? []),
    ],
  }).compile();

  const logger = process.env.TEST_LOGS ? undefined : (false as const);
  const nest = module.createNestApplication(adapter, { logger, ...options });
  await configure?.(nest);
  await nest.listen(0, '127.0.0.1');
  const url = await nest.getUrl();
  return {
    nest,
    url,
    dataSource: nest.get(DataSource),
    post: (path, key, body, init) => post(url + path, key, body, init),
    close: () => nest.close(),
  };
}

/** Posts JSON, with a key unless it is `undefined`. */
export function post(
  url: string,
  key: string | undefined,
  body?: unknown,
  init: PostInit = {},
): Promise<Response> {
  const headers = {
    ...(key !== undefined && { 'idempotency-key': key }),
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...init.headers,
  };
  return fetch(url, { method: 'POST', body: JSON.stringify(body), ...init, headers });
}
