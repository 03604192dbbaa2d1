// The metadata keys of @nestjs/microservices, and its number for @EventPattern.
const PATTERNS = 'microservices:pattern';
const HANDLER_TYPE = 'microservices:handler_type';
const EXTRAS = 'microservices:pattern_extras';
const EVENT = 2;

/** What Nest's decorators say about a message handler. */
export interface Listener {
  /** Each pattern as JSON. */
  patterns: string[];
  /** Nobody waits for its answer. */
  isEvent: boolean;
  /** Nest hands this very object to its server, so it tells which method a handler there runs. */
  extras: object;
}

/** Nothing for a method that handles no messages. */
export function listenerOf(method: object): Listener | undefined {
  const patterns = Reflect.getMetadata(PATTERNS, method) as unknown[] | undefined;
  return (
    patterns && {
      patterns: patterns.map((pattern) => JSON.stringify(pattern)),
      isEvent: Reflect.getMetadata(HANDLER_TYPE, method) === EVENT,
      extras: Reflect.getMetadata(EXTRAS, method) as object,
    }
  );
}
