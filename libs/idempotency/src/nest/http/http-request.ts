import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';

/** What the requests of Express and Fastify have in common. */
export interface HttpRequest {
  method: string;
  originalUrl: string;
  headers: IncomingHttpHeaders;
  body?: unknown;
  /** Fastify's request wraps Node's; Express's is Node's. */
  raw?: IncomingMessage;
  /** From multer. */
  file?: unknown;
  files?: unknown;
  /** From `@fastify/multipart`. */
  isMultipart?: () => boolean;
}
