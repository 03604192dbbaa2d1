import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../support/server-process';
import { KEY, type Load } from './load';

/** When a run stops sending. */
export type Extent = { seconds: number } | { requests: number };

/** What the client saw. */
export interface Timing {
  requests: number;
  seconds: number;
  medianMs: number;
  p99Ms: number;
}

const SCRIPT = join(ROOT, 'test/bench/harness/load.lua');
const REPLAY_SEED = 1;
const PATIENCE_SECONDS = 60;
const SLOWEST_RATE = 100;

/** Sends a load with wrk. It fails on the first wrong answer, and if one never comes. */
export async function runWrk(
  url: string,
  load: Load,
  extent: Extent,
  signal?: AbortSignal,
): Promise<Timing> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'payonce-load-'));
  for (const [name, text] of Object.entries(scriptFiles(url, load))) {
    await writeFile(join(folder.path, name), text);
  }
  const requests = 'requests' in extent ? extent.requests : Number.MAX_SAFE_INTEGER;
  const seconds = 'seconds' in extent ? extent.seconds : PATIENCE_SECONDS + requests / SLOWEST_RATE;
  const seed = load.replayedKeys ? REPLAY_SEED : randomInt(REPLAY_SEED + 1, 2 ** 47);
  const duration = Math.ceil(seconds + PATIENCE_SECONDS);
  const options = ['-t', 1, '-c', load.connections, '-d', duration, '-s', SCRIPT, url];
  const forScript = [folder.path, seconds, requests, seed, load.replayedKeys ?? 0, load.status];

  const command = [...options, '--', ...forScript].map(String);
  const { stdout } = await promisify(execFile)('wrk', command, { signal });
  const timing = /^\{.*\}$/m.exec(stdout);
  if (!timing) throw new Error(`Some requests to ${load.path} got no answer.\n${stdout}`);
  return JSON.parse(timing[0]) as Timing;
}

function scriptFiles(url: string, load: Load): Record<string, string> {
  const [bodyBefore, bodyAfter] = load.body.split(KEY);
  const [answerBefore, answerAfter] = load.answer.split(KEY);
  const head = [
    `POST ${load.path} HTTP/1.1`,
    `Host: ${new URL(url).host}`,
    `Content-Type: ${load.contentType}`,
    `Content-Length: ${Buffer.byteLength(load.body)}`,
  ];
  return {
    head: head.map((line) => `${line}\r\n`).join(''),
    'body.before': bodyBefore,
    'body.after': bodyAfter,
    'answer.before': answerBefore,
    'answer.after': answerAfter,
  };
}
