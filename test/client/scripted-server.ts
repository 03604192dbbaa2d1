import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** What the server does with one request. */
export type Step = (response: ServerResponse) => void;

/** A request as it arrived. */
export interface Arrival {
  method?: string;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
}

/** Answers with a status, headers and a JSON body. */
export const answer =
  (status: number, headers: Record<string, string> = {}, body: unknown = { status }): Step =>
  (response) =>
    response
      .writeHead(status, { 'Content-Type': 'application/json', ...headers })
      .end(JSON.stringify(body));

/** Answers as a saved answer does. */
export const replay = (status: number): Step => answer(status, { 'Idempotent-Replayed': 'true' });

/** Closes the connection without a response. */
export const drop: Step = (response) => response.destroy();

/** Never answers. */
export const hang: Step = () => {};

/** An HTTP server that takes one step for each request, and repeats the last. */
export async function scriptedServer(
  ...steps: Step[]
): Promise<{ url: string; arrivals: Arrival[] } & AsyncDisposable> {
  const arrivals: Arrival[] = [];
  const server = createServer((request, response) => {
    const { method, headers } = request;
    buffer(request).then(
      (body) => {
        arrivals.push({ method, headers, body: body.toString(), at: performance.now() });
        steps[Math.min(arrivals.length, steps.length) - 1](response);
      },
      () => response.destroy(),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/payments`,
    arrivals,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
