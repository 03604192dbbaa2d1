// Runs in plain Node what jest's sandbox changes: named imports of built-ins, the hooks of
// OpenTelemetry and nock, and the module cache. Arguments: an origin, then the steps of the set-up
// in order. Prints what the gates saw.
/* global fetch */
import { AsyncLocalStorage } from 'node:async_hooks';
import { request as namedRequest } from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const require = createRequire(import.meta.url);
const [origin, ...steps] = process.argv.slice(2);
const caller = new AsyncLocalStorage();
const seen = [];
let mock;
let provider;

const setUp = {
  watch() {
    const { watchRequests } = require('../../dist/libs/idempotency/src/core/requests.js');
    watchRequests(() => {
      const name = caller.getStore();
      if (!name) return undefined;
      return {
        async beforeSend({ headers }) {
          await sleep(30);
          seen.push(
            [name, headers.traceparent && 'traced', mock?.isDone() === false && 'unconsumed']
              .filter(Boolean)
              .join(' '),
          );
          if (name === 'refused') throw new Error('No mark');
        },
        cancel: () => seen.push(`${name} cancelled`),
      };
    });
  },
  otel() {
    const { NodeTracerProvider, SimpleSpanProcessor } = require('@opentelemetry/sdk-trace-node');
    const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
    const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
    const { UndiciInstrumentation } = require('@opentelemetry/instrumentation-undici');
    const exporter = new OTLPTraceExporter({ url: `${origin}/v1/traces` });
    provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
    provider.register();
    const ignoreIncomingRequestHook = () => true;
    new HttpInstrumentation({ ignoreIncomingRequestHook }).setTracerProvider(provider);
    new UndiciInstrumentation().setTracerProvider(provider);
  },
  nock() {
    mock = require('nock')(origin);
  },
};

function post(request = require('node:http').request) {
  return new Promise((resolve, reject) => {
    request(origin, { method: 'POST' }, (response) => resolve(text(response)))
      .on('error', reject)
      .end('a');
  });
}

const fetchPost = async (dispatcher) =>
  (await fetch(origin, { method: 'POST', body: 'a', dispatcher })).text();

const poolPost = async (pool) => (await pool.request({ method: 'POST', path: '/' })).body.text();

const queueThree = (pool) =>
  Promise.all(['a', 'b', 'c'].map((name) => caller.run(name, poolPost, pool)));

const scenarios = {
  async namedImport() {
    await caller.run('http', post, namedRequest);
  },
  async traced() {
    await caller.run('http', post);
    await caller.run('fetch', fetchPost);
    await caller.run('export', () => {
      provider.getTracer('test').startSpan('span').end();
      return provider.forceFlush();
    });
  },
  async ignoredRoute() {
    const {
      ignoringOuterSuppression,
    } = require('../../dist/libs/idempotency/src/core/requests.js');
    const server = require('node:http').createServer(async (_, response) => {
      response.end(await ignoringOuterSuppression(() => caller.run('route', post)));
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    await fetch(`http://127.0.0.1:${server.address().port}`);
  },
  async mocked() {
    mock.post('/', 'a').reply(200, 'mocked');
    seen.push(await caller.run('refused', post).catch((error) => error.message));
    seen.push(await caller.run('http', post));
    mock.post('/', 'a').reply(200, 'mocked');
    seen.push(await caller.run('fetch', fetchPost));
  },
  async passedThrough() {
    require('nock');
    await caller.run('http', post);
    await caller.run('fetch', fetchPost);
  },
  async globalDispatcher() {
    const { Agent, setGlobalDispatcher } = require('undici');
    setGlobalDispatcher(new Agent());
    await caller.run('fetch', fetchPost);
  },
  async poolLoadedLater() {
    const { Pool } = await import('undici');
    await queueThree(new Pool(origin, { connections: 1 }));
  },
  async bundledPool() {
    const options = { bundle: true, platform: 'node', write: false };
    const bundle = require('esbuild').buildSync({
      ...options,
      entryPoints: [require.resolve('undici')],
    });
    const module = { exports: {} };
    new Function('require', 'module', 'exports', bundle.outputFiles[0].text)(
      require,
      module,
      module.exports,
    );
    const pool = new module.exports.Pool(origin, { connections: 1 });
    await poolPost(pool);
    await queueThree(pool);
  },
};

for (const step of steps) await (setUp[step] ?? scenarios[step])();
process.stdout.write(JSON.stringify(seen), () => process.exit());
