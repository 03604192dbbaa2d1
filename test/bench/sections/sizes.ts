import { Field } from '../harness/field';
import { KEY, type Load, loadOn, ORDER, TRIVIAL } from '../harness/load';
import { type Platform, PLATFORMS } from '../options';
import { figure, size } from '../report/cells';
import type { Table } from '../report/table';
import { filler, receiptFor } from '../server/receipt';
import type { Section } from './section';

const TIMES: Table = {
  name: 'sizes',
  subjects: ['8 connections', 'Size', 'Platform'],
  figures: ['No idempotency, ms a request', 'PayOnce, ms a request', 'PayOnce, µs a KiB'],
};

const SIZES = [100, 40 * 2 ** 10, 400 * 2 ** 10, 4 * 2 ** 20];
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

function answer(bytes: number): Load {
  return loadOn(`/answer/${bytes}`, { answer: JSON.stringify(receiptFor(KEY, bytes)) });
}

function replay(bytes: number): Load {
  return { ...answer(bytes), replayedKeys: 2 * CONNECTIONS };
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

function bySize(
  name: string,
  title: string,
  load: (bytes: number) => Load,
  only?: Platform,
): Section {
  return {
    name,
    title,
    async *measure(rig) {
      const platform = only ?? rig.options.platform[0];
      await using field = await Field.start(rig, [
        { name: 'none', platform },
        { name: 'payonce', platform },
      ]);
      await field.warmUp(TRIVIAL);
      for (const bytes of SIZES) {
        const sized = { ...load(bytes), connections: CONNECTIONS };
        const { none, payonce } = await field.compare(`${name} ${size(bytes)}`, sized, {
          length: 0.25,
        });
        const figures = [1e3 / none.rate, 1e3 / payonce.rate, 1e6 / payonce.rate / (bytes / 1024)];
        yield {
          table: TIMES,
          cells: [title, size(bytes), PLATFORMS[platform], ...figures.map(figure)],
        };
      }
    },
  };
}

/** Requests and answers from 100 bytes to the largest that is kept. */
export const BY_SIZE: Section[] = [
  bySize('bodies', 'JSON body', body),
  bySize('answers', 'Answer', answer),
  bySize('large-replays', 'Replayed answer', replay),
  bySize('uploads', 'Upload through multer', upload, 'express'),
];
