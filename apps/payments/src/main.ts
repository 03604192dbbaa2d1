import { createApp } from './create-app';
import { Settings } from './settings';

async function main(): Promise<void> {
  const settings = new Settings(process.env);
  const app = await createApp(settings);
  await app.enableShutdownHooks().listen(settings.port, settings.host);
  console.log(`The payments service listens on ${await app.getUrl()}`);
  // Last, because payments need not wait for the broker: their events wait in the outbox.
  await app.startAllMicroservices();
}

main().catch((error: unknown) => {
  console.error(`The payments service did not start. ${String(error)}`);
  process.exit(1);
});
