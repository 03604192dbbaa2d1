// Every reach into a private part of @nestjs/microservices. Each has a test of its own name in
// test/transports/internals.e2e-spec.ts.

import type { ModulesContainer } from '@nestjs/core';
import type {
  KafkaOptions,
  MessageHandler,
  RmqOptions,
  Server,
  ServerKafka,
  ServerRMQ,
} from '@nestjs/microservices';
import { nestMicroservices } from '../optional-packages';

// Copied, because importing them would load the package into applications that do not have it.
const PATTERNS = 'microservices:pattern';
const HANDLER_TYPE = 'microservices:handler_type';
const EXTRAS = 'microservices:pattern_extras';
const EVENT_PATTERN = 2;

/** What Nest's decorators say about a message handler. */
export interface Listener {
  method: object;
  /** Each pattern as JSON. */
  patterns: string[];
  /** Nobody waits for its answer. */
  isEvent: boolean;
  /** Nest hands this very object to its server, so it tells which method a handler there runs. */
  extras: object;
}

/** Nothing for a method that handles no messages. Nest has no public reader of its decorators. */
export function listenerOf(method: object): Listener | undefined {
  const patterns = Reflect.getMetadata(PATTERNS, method) as unknown[] | undefined;
  return (
    patterns && {
      method,
      patterns: patterns.map((pattern) => JSON.stringify(pattern)),
      isEvent: Reflect.getMetadata(HANDLER_TYPE, method) === EVENT_PATTERN,
      extras: Reflect.getMetadata(EXTRAS, method) as object,
    }
  );
}

/** What the library does at the turns in a server's life. */
export interface ServerHooks {
  /** Its handlers are registered, and no message has come. A throw fails the start. */
  beforeListen(): void;
  /** The message with this context was emitted, so no sender waits for a reply. */
  beforeEvent(context: object): void;
  beforeClose(): void;
}

/**
 * Hooks into every server of the application, present and future. No provider is told of a server,
 * and a hybrid application may consume before any lifecycle hook has run.
 */
export function hookServers(
  modules: ModulesContainer,
  hooksFor: (server: Server) => ServerHooks,
): void {
  modules.getRpcTargetRegistry<Server>().subscribe((server) => {
    if (!(server instanceof nestMicroservices().Server)) return;
    const hooks = hooksFor(server);
    const listen = server.listen.bind(server);
    const handleEvent = server.handleEvent.bind(server);
    const close = server.close.bind(server);
    server.listen = (callback): unknown => {
      hooks.beforeListen();
      return listen(callback);
    };
    server.handleEvent = (pattern, packet, context): Promise<unknown> => {
      hooks.beforeEvent(context);
      return handleEvent(pattern, packet, context);
    };
    server.close = (): unknown => {
      hooks.beforeClose();
      return close();
    };
  });
}

/** The handlers of each pattern. Nest keeps them as a chain, and shows only the first. */
export function handlersOf(server: Server): Map<string, MessageHandler[]> {
  const chainOf = (handler?: MessageHandler): MessageHandler[] =>
    handler ? [handler, ...chainOf(handler.next)] : [];
  return new Map([...server.getHandlers()].map(([pattern, first]) => [pattern, chainOf(first)]));
}

/**
 * Puts one function in the place of a pattern's handlers, and unchains those so that each runs alone.
 * Chained, the first error would abandon the others.
 */
export function replaceHandlers(server: Server, pattern: string, deliver: MessageHandler): void {
  const handlers = handlersOf(server).get(pattern)!;
  for (const handler of handlers) delete handler.next;
  server.getHandlers().set(pattern, Object.assign(deliver, handlers[0]));
}

/** The options of a RabbitMQ server. */
export type RabbitMqSettings = NonNullable<RmqOptions['options']>;

/** How a RabbitMQ server was set up, with Nest's defaults. It has no getter for that. */
export function rabbitMqSettingsOf(server: ServerRMQ): RabbitMqSettings {
  const { noAck, queue, queueOptions } = server as object as RabbitMqSettings;
  return { noAck, queue, queueOptions };
}

/** How a Kafka server was set up. It has no getter for that. */
export function kafkaSettingsOf(server: ServerKafka): NonNullable<KafkaOptions['options']> {
  return (server as object as Pick<KafkaOptions, 'options'>).options ?? {};
}
