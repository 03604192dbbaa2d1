import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { IdempotencyKey } from 'payonce';
import type { TestApp } from '../support/app';
import { until } from '../support/until';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the response of either platform
export type Behaviour = (call: { run: number; response: any }) => unknown;

/** What differs in one request from the usual one. */
export type Variation = NonNullable<Parameters<TestApp['post']>[3]> & {
  path?: string;
  /** `null` sends none. */
  key?: string | null;
  json?: unknown;
};

/** A response, read to its end. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  bytes: Buffer;
  text: string;
  json?: Record<string, unknown>;
  replayed: boolean;
}

const intents = new Map<unknown, Intent>();

/** The body of a test's handler: it does what the request's intent says. */
export function perform(request: { headers: IncomingHttpHeaders }, response?: unknown): unknown {
  return intents.get(request.headers['x-intent'])!.perform(response);
}

/** One thing that a client wants done, with its key, and what the handler does about it. */
export class Intent {
  readonly key = randomUUID();
  /** How often the handler has started. */
  runs = 0;

  constructor(
    private readonly app: TestApp,
    private readonly path: string,
    private readonly behaviour: Behaviour = ({ run }) => ({ run }),
  ) {
    intents.set(this.key, this);
  }

  perform(response: unknown): unknown {
    return this.behaviour({ run: ++this.runs, response });
  }

  /** Resolves once the headers have arrived. */
  start({ path = this.path, key = this.key, json, ...init }: Variation = {}): Promise<Response> {
    const headers = { 'x-intent': this.key, ...init.headers };
    return this.app.post(path, key ?? undefined, json, { redirect: 'manual', ...init, headers });
  }

  async send(variation?: Variation): Promise<Reply> {
    const response = await this.start(variation);
    const headers = Object.fromEntries(response.headers);
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const isJson = text !== '' && headers['content-type']?.includes('json');
    const json = isJson ? (JSON.parse(text) as Reply['json']) : undefined;
    const replayed = headers['idempotent-replayed'] === 'true';
    return { status: response.status, headers, bytes, text, json, replayed };
  }

  /** Sends it until the key is no longer in use. */
  retry(variation?: Variation): Promise<Reply> {
    return until(async () => {
      const reply = await this.send(variation);
      return reply.json?.code !== 'idempotency_key_in_use' && reply;
    }, 8000);
  }

  /** Resolves once the handler has started. */
  async started(): Promise<void> {
    await until(() => this.runs > 0);
  }

  /** Its rows in `idempotency_keys`. */
  rows(): Promise<Pick<IdempotencyKey, 'scope' | 'state' | 'answer' | 'attempts'>[]> {
    return this.app.dataSource.query('SELECT * FROM idempotency_keys WHERE key = $1', [this.key]);
  }
}

/** Holds a handler until the test opens it. */
export class Gate {
  private readonly signal = Promise.withResolvers<void>();
  readonly opened = this.signal.promise;
  readonly open = this.signal.resolve;
}
