import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { createApp } from './app';
import { Journal } from './journal';
import { Sandbox } from './sandbox';

const { PORT = '4000', JOURNAL_FILE, WEBHOOK_URLS } = process.env;

const sandbox = new Sandbox(new Journal(JOURNAL_FILE), WEBHOOK_URLS ? WEBHOOK_URLS.split(',') : []);

const server = createApp(sandbox).listen(Number(PORT), '127.0.0.1', (error) => {
  if (error) throw error;
  const { port } = server.address() as AddressInfo;
  console.log(`The sandbox listens on http://127.0.0.1:${port}`);
});

// Closing an idle connection races with a caller that reuses it: a fault that nobody asked for.
server.keepAliveTimeout = 0;
