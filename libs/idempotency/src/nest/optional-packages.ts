/* eslint-disable @typescript-eslint/no-require-imports -- an import would make them required */
import type * as NestGraphql from '@nestjs/graphql';
import type * as NestMicroservices from '@nestjs/microservices';
import type * as Graphql from 'graphql';

// Each is loaded only once the application has a handler that could not exist without it.

/** The package `@nestjs/graphql`. */
export const nestGraphql = (): typeof NestGraphql =>
  require('@nestjs/graphql') as typeof NestGraphql;

/** The package `graphql`. */
export const graphql = (): typeof Graphql => require('graphql') as typeof Graphql;

/** The package `@nestjs/microservices`. */
export const nestMicroservices = (): typeof NestMicroservices =>
  require('@nestjs/microservices') as typeof NestMicroservices;
