import { ClientTCP } from '@nestjs/microservices';
import { randomUUID } from 'node:crypto';
import { lastValueFrom } from 'rxjs';
import { KEY, type Load } from './load';
import { median } from './medians';
import type { Extent, Timing } from './wrk';

/** Sends a load through Nest's TCP client. Its path is the pattern, and its body the payload. */
export async function sendMessages(url: string, load: Load, extent: Extent): Promise<Timing> {
  const port = Number(await (await fetch(`${url}/port`)).text());
  await using open = new AsyncDisposableStack();
  const client = open.adopt(new ClientTCP({ host: '127.0.0.1', port }), (own) => own.close());
  await client.connect();

  const { seconds, requests } = { seconds: Infinity, requests: Infinity, ...extent };
  const latencies: number[] = [];
  const start = performance.now();
  let sent = 0;
  const keepSending = async (): Promise<void> => {
    while (sent++ < requests && performance.now() - start < seconds * 1000) {
      const sentAt = performance.now();
      await sendOne(client, load);
      latencies.push(performance.now() - sentAt);
    }
  };
  await Promise.all(Array.from({ length: load.connections }, keepSending));
  return {
    requests: latencies.length,
    seconds: (performance.now() - start) / 1000,
    medianMs: median(latencies),
    p99Ms: latencies.toSorted((a, b) => a - b)[Math.ceil(latencies.length * 0.99) - 1],
  };
}

async function sendOne(client: ClientTCP, { path, body, answer }: Load): Promise<void> {
  const key = randomUUID();
  const payload = JSON.parse(body.replace(KEY, key)) as object;
  const message = { ...payload, idempotencyKey: key, account: `acct_${key.slice(-3)}` };
  const reply = JSON.stringify(await lastValueFrom(client.send(path, message)));
  if (reply !== answer.replace(KEY, key)) throw new Error(`Wrong answer: ${reply.slice(0, 300)}`);
}
