import { start } from './app.js';

void start().then(async ({ app }) => console.log(await app.getUrl()));
