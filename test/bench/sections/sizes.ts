import type { Entry } from '../harness/contender';
import { type Comparison, Field } from '../harness/field';
import { answerOf, KEY, type Load, loadOn, ORDER } from '../harness/load';
import type { Rig } from '../harness/rig';
import { sendMessages } from '../harness/send-messages';
import { type Platform, PLATFORMS } from '../options';
import { figure, size } from '../report/cells';
import type { Row, Table } from '../report/table';
import { filler, receiptFor } from '../server/receipt';
import type { Section } from './section';

const TIMES: Table = {
  name: 'sizes',
  subjects: ['8 connections', 'Size', 'Platform'],
  figures: ['No idempotency, ms a request', 'PayOnce, ms a request', 'PayOnce, µs a KiB'],
};

// The largest leaves room under `maxAnswerBytes` for what is stored around a value.
const SIZES = [100, 400 * 2 ** 10, 4 * 2 ** 20 - 100];
const CONNECTIONS = 8;
const BOUNDARY = 'part.boundary';

/** An order with many lines: every one of them has to be walked for the fingerprint. */
function body(bytes: number): Load {
  const line = (index: number): object => ({ sku: `sku-${1e6 + index}`, quantity: 1, price: 1999 });
  const room = bytes - JSON.stringify({ ...ORDER, lines: [] }).length;
  const length = Math.max(0, Math.floor(room / (JSON.stringify(line(0)).length + 1)));
  const lines = Array.from({ length }, (_, index) => line(index));
  return loadOn('/trivial', { body: JSON.stringify({ ...ORDER, lines }) });
}

function replay(bytes: number): Load {
  return { ...answerOf(bytes), replayedKeys: 2 * CONNECTIONS };
}

function upload(bytes: number): Load {
  const part = (name: string, content: string): string =>
    `--${BOUNDARY}\r\nContent-Disposition: form-data; ${name}\r\n\r\n${content}\r\n`;
  const file = part('name="file"; filename="invoice.pdf"', filler(bytes));
  return loadOn('/upload', {
    contentType: `multipart/form-data; boundary=${BOUNDARY}`,
    body: `${part('name="reference"', KEY)}${file}--${BOUNDARY}--\r\n`,
  });
}

function mutation(bytes: number): Load {
  const query = `mutation ($order: Order!) { pay(order: $order, bytes: ${bytes}) { reference status note } }`;
  return loadOn('/graphql', {
    body: JSON.stringify({ query, variables: { order: ORDER } }),
    status: 200,
    answer: `${JSON.stringify({ data: { pay: receiptFor(KEY, bytes) } })}\n`,
  });
}

function message(bytes: number): Load {
  return { ...answerOf(bytes), path: 'pay', body: JSON.stringify({ order: ORDER, bytes }) };
}

/** A path through the library, at each of several sizes. */
interface Path extends Pick<Entry, 'program'>, Pick<Comparison, 'send'> {
  name: string;
  title: string;
  load: (bytes: number) => Load;
  /** Default: the first of `--platform`. */
  platform?: Platform;
}

async function* measure(rig: Rig, path: Path): AsyncIterable<Row> {
  const { name, title, load, program, send } = path;
  const platform = path.platform ?? rig.options.platform[0];
  await using field = await Field.start(rig, [
    { name: 'none', platform, program },
    { name: 'payonce', platform, program },
  ]);
  await field.warmUp(load(SIZES[0]), { send });
  for (const bytes of SIZES) {
    const sized = { ...load(bytes), connections: CONNECTIONS };
    const { none, payonce } = await field.compare(`${name} ${size(bytes)}`, sized, {
      length: 0.25,
      send,
    });
    const figures = [1e3 / none.rate, 1e3 / payonce.rate, 1e6 / payonce.rate / (bytes / 1024)];
    yield {
      table: TIMES,
      cells: [title, size(bytes), PLATFORMS[platform], ...figures.map(figure)],
    };
  }
}

const PATHS: Path[] = [
  { name: 'bodies', title: 'JSON body', load: body },
  { name: 'answers', title: 'Answer', load: answerOf },
  { name: 'large-replays', title: 'Replayed answer', load: replay },
  { name: 'uploads', title: 'Upload through multer', load: upload, platform: 'express' },
  {
    name: 'graphql',
    title: 'Answer to a GraphQL mutation',
    load: mutation,
    platform: 'express',
    program: 'graphql',
  },
  {
    name: 'messages',
    title: 'Reply to a message over TCP',
    load: message,
    program: 'messages',
    send: sendMessages,
  },
];

/** Requests and answers from small to large, beside an application without PayOnce. */
export const BY_SIZE: Section[] = PATHS.map((path) => ({
  ...path,
  measure: (rig) => measure(rig, path),
}));
