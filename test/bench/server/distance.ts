import { TcpProxy } from '../../support/tcp-proxy';

/** Puts PostgreSQL and Redis a millisecond away, and prints the two ports that lead there. */
async function main(): Promise<void> {
  const ports: Record<string, number> = {};
  const stores = { postgres: process.env.DATABASE_URL!, redis: process.env.REDIS_URL! };
  for (const [name, url] of Object.entries(stores)) {
    const proxy = await TcpProxy.start(url);
    proxy.delayMs = 1;
    ports[name] = Number(new URL(proxy.url).port);
  }
  console.log(`${JSON.stringify(ports)}\nready`);
}

void main();
