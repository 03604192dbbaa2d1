import { json, type Response, Router } from 'express';
import { Readable } from 'node:stream';
import { Fault, RandomFaults } from '../faults/fault';
import { LedgerFilter } from '../ledger/ledger-filter';
import { settlementFile } from '../ledger/settlement-file';
import { parse } from '../parse';
import { Refusal } from '../reply';
import type { Sandbox } from '../sandbox';
import { DoubleChargeParams, MoveParams, MOVES, ReleaseParams, WebhookParams } from './params';

const CHUNK_LENGTH = 65_536;

/** What no real provider offers: a look at the truth, and faults on demand. */
export function controlRoutes({ ledger, faults, webhooks, keys, gateway }: Sandbox): Router {
  return Router()
    .use(json())
    .get('/ledger', (request, response) => {
      const entries = ledger.find(parse(LedgerFilter, request.query));
      stream(response.type('json'), jsonArray(entries));
    })
    .patch('/ledger/:id', (request, response) => {
      const { status } = parse(MoveParams, request.body);
      const entry = ledger.get(request.params.id);
      if (MOVES[status] !== `${entry.status} ${entry.type}`) {
        throw new Refusal(409, 'status_invalid', `Only a ${MOVES[status]} can become ${status}.`);
      }
      ledger.setStatus(entry, status);
      void webhooks.announce(entry);
      response.json(entry);
    })
    .get('/settlement.csv', (request, response) => {
      const { type = 'charge', ...filter } = parse(LedgerFilter, request.query);
      stream(response.type('csv'), settlementFile(ledger.find({ ...filter, type })));
    })
    .post('/double-charges', (request, response) => {
      const { orderId } = parse(DoubleChargeParams, request.body);
      response.status(201).json(gateway.plantDoubleCharge(orderId));
    })
    .get('/faults', (_request, response) => {
      response.json(faults.report());
    })
    .post('/faults', (request, response) => {
      faults.arm(parse(Fault, request.body));
      response.status(204).end();
    })
    .put('/faults/random', (request, response) => {
      faults.randomize(parse(RandomFaults, request.body));
      response.status(204).end();
    })
    .delete('/faults', (request, response) => {
      faults.release(parse(ReleaseParams, request.query).match);
      response.status(204).end();
    })
    .get('/webhooks', (_request, response) => {
      response.json(webhooks.report());
    })
    .put('/webhooks', (request, response) => {
      webhooks.sendTo(parse(WebhookParams, request.body).urls);
      response.status(204).end();
    })
    .delete('/idempotency-keys', (_request, response) => {
      keys.forgetAll();
      response.status(204).end();
    });
}

function* jsonArray(items: Iterable<object>): Generator<string> {
  let separator = '';
  yield '[';
  for (const item of items) {
    yield `${separator}\n${JSON.stringify(item)}`;
    separator = ',';
  }
  yield '\n]\n';
}

function stream(response: Response, lines: Iterable<string>): void {
  Readable.from(inChunks(lines)).pipe(response);
}

function* inChunks(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += line;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
