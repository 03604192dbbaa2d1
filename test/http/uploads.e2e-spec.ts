import multipart from '@fastify/multipart';
import { Controller, Post, Req, UseInterceptors } from '@nestjs/common';
import {
  AnyFilesInterceptor,
  FileFieldsInterceptor,
  FileInterceptor,
} from '@nestjs/platform-express';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Idempotent } from 'payonce';
import { perform } from './intent';
import { expectReplay, refusal, type Suite, useSuite } from './suite';

const folder = mkdtempSync(join(tmpdir(), 'payonce-uploads-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Like a storage engine that sends each file to a bucket. */
const elsewhere = {
  _handleFile: (_request, file, done) => void buffer(file.stream).then(() => done(null, {})),
  _removeFile: (_request, _file, done) => done(null),
};

@Controller()
class MulterController {
  @Post('above')
  @UseInterceptors(FileInterceptor('file'))
  @Idempotent()
  above(@Req() request) {
    return perform(request);
  }

  @Post('below')
  @Idempotent()
  @UseInterceptors(FileInterceptor('file'))
  below(@Req() request) {
    return perform(request);
  }

  @Post('disk')
  @Idempotent()
  @UseInterceptors(AnyFilesInterceptor({ dest: folder }))
  disk(@Req() request) {
    return perform(request);
  }

  @Post('elsewhere')
  @Idempotent()
  @UseInterceptors(FileInterceptor('file', { storage: elsewhere }))
  elsewhere(@Req() request) {
    return perform(request);
  }
}

@Controller()
@Idempotent()
class WholeController {
  @Post('fields')
  @UseInterceptors(FileFieldsInterceptor([{ name: 'file' }]))
  fields(@Req() request) {
    return perform(request);
  }
}

@Controller()
class PickingController {
  @Post('picked')
  @Idempotent({ fingerprint: (request) => request.headers['content-digest'] })
  picked(@Req() request) {
    return perform(request);
  }
}

/** Every form gets a new boundary when it is sent. */
function upload({ content = 'invoice 1', name = 'a.pdf', note = 'May', fileFirst = true } = {}) {
  const body = new FormData();
  if (!fileFirst) body.append('note', note);
  body.append('file', new Blob([Buffer.alloc(100_000), content]), name);
  if (fileFirst) body.append('note', note);
  return { body };
}

function fingerprintsUploads({ intent }: Suite, path: string) {
  it('replays the upload under a new boundary, and with its parts in another order', async () => {
    const order = intent(path);
    await expectReplay(order, upload());
    expect(await order.send(upload({ fileFirst: false }))).toMatchObject({ replayed: true });
  });

  it.each([{ content: 'invoice 2' }, { note: 'June' }])(
    'refuses the key with %j',
    async (change) => {
      const order = intent(path);
      expect(await order.send(upload())).toMatchObject({ status: 201 });
      expect(await order.send(upload(change))).toMatchObject(refusal(422, 'key_reused'));
      expect(order.runs).toBe(1);
    },
  );
}

function refusesUploads({ intent }: Suite, path: string) {
  it('refuses an upload that it cannot see', async () => {
    const order = intent(path);
    expect(await order.send(upload())).toMatchObject(refusal(415, 'body_unreadable'));
    expect([order.runs, await order.rows()]).toEqual([0, []]);
  });

  it('accepts it on a route that picks its own fingerprint', () =>
    expectReplay(intent('/picked'), { ...upload(), headers: { 'content-digest': 'abc' } }));
}

describe('uploads through multer', () => {
  const suite = useSuite({ controllers: [MulterController, WholeController, PickingController] });

  describe.each([
    ['above the decorator', '/above'],
    ['below the decorator', '/below'],
    ['under a decorated controller', '/fields'],
    ['on disk', '/disk'],
  ])('%s', (_, path) => fingerprintsUploads(suite, path));

  it('refuses the key with another file name', async () => {
    const order = suite.intent('/below');
    await order.send(upload());
    expect(await order.send(upload({ name: 'b.pdf' }))).toMatchObject(refusal(422, 'key_reused'));
  });

  describe('in a storage engine of its own', () => refusesUploads(suite, '/elsewhere'));
  describe('left out', () => refusesUploads(suite, '/returns'));
});

describe.each([
  ['attached to the body', { attachFieldsToBody: true }, fingerprintsUploads],
  ['attached as values', { attachFieldsToBody: 'keyValues' }, fingerprintsUploads],
  ['left for the handler to read', {}, refusesUploads],
  [
    'taken by onFile',
    { attachFieldsToBody: true, onFile: ({ file }) => buffer(file) },
    refusesUploads,
  ],
])('uploads through @fastify/multipart, %s', (_, options, behaves) => {
  const suite = useSuite({
    platform: 'fastify',
    controllers: [PickingController],
    configure: (app) => (app as NestFastifyApplication).register(multipart, options),
  });
  behaves(suite, '/returns');
});
