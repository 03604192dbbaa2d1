import { json, Router } from 'express';
import type { Entry } from '../ledger/entry';
import { parse } from '../parse';
import type { Sandbox } from '../sandbox';
import { InquiryParams, toTransfer, TransferParams } from './transfer';

/** The bank's API: send a transfer, and ask what became of one. */
export function bankRoutes({ bank, ledger, faults, network, webhooks }: Sandbox): Router {
  return Router()
    .use(json())
    .post('/transfers', (request, response) => {
      const params = parse(TransferParams, request.body);
      const target = { type: 'transfer', ...params } as const;
      return network.carry(response, target, async () => {
        await faults.wait(faults.strike('slow', target));
        const transfer = bank.transfer(params);
        const body = toTransfer(transfer);
        await webhooks.announce(transfer);
        return { status: 201, body };
      });
    })
    .get('/transfers', (request, response) => {
      const { reference } = parse(InquiryParams, request.query);
      const find = (): Entry[] => [...ledger.find({ type: 'transfer', reference })];
      const target = { ...find()[0], type: 'inquiry', reference } as const;
      return network.carry(response, target, async () => {
        await faults.wait(faults.strike('slow', target));
        return { status: 200, body: { data: find().map(toTransfer) } };
      });
    });
}
