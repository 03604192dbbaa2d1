import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { OnOutboxMessage, Outbox } from 'payonce';
import { DataSource } from 'typeorm';
import { payloadOf } from './backlog';
import { startInstance } from './instance';

const IDLE_MS = 20;

@Injectable()
class Handler {
  started = Promise.withResolvers<number>();

  @OnOutboxMessage('paid', { consumer: 'bench' })
  handle(): void {
    this.started.resolve(performance.now());
  }
}

/** The milliseconds from each of `count` commits to the start of its handler, when idle. */
export async function handlerLatencies(url: string, count: number): Promise<number[]> {
  await using instance = await startInstance(url, {}, [Handler]);
  const handler = instance.get(Handler);
  const times: number[] = [];
  for (let n = 0; n < count; n++) {
    await sleep(IDLE_MS);
    handler.started = Promise.withResolvers();
    const message = { topic: 'paid', key: n, payload: payloadOf(n) };
    await instance.get(DataSource).transaction(() => instance.get(Outbox).add(message));
    const committedAt = performance.now();
    times.push((await handler.started.promise) - committedAt);
  }
  return times;
}
