import { type Request, type Response, Router, urlencoded } from 'express';
import type { Target } from '../faults/fault';
import type { Entry } from '../ledger/entry';
import { parse } from '../parse';
import { errorReply, type Reply } from '../reply';
import type { Sandbox } from '../sandbox';
import { ChargeParams, metadataOf, RefundParams } from './params';
import { toCardError, toPaymentIntent, toRefund } from './stripe-objects';

/** The part of Stripe's API that the sample calls. */
export function gatewayRoutes({ gateway, keys, faults, network, webhooks }: Sandbox): Router {
  function serve(
    request: Request,
    response: Response,
    target: Target,
    effect: (key?: string) => Entry,
  ): Promise<void> {
    const key = request.get('Idempotency-Key');
    const asked = [request.path, request.body];
    return network.carry(response, target, async () => {
      const known = key && keys.begin(key, asked);
      if (known) return known;
      try {
        await faults.wait(faults.strike('slow', target));
        const entry = effect(key);
        const reply = faults.strike('saved_error', target)
          ? errorReply(500, 'api_error', 'Something went wrong on our end.')
          : replyWith(entry);
        if (key) keys.save(key, asked, reply);
        await webhooks.announce(entry);
        return reply;
      } finally {
        if (key) keys.end(key);
      }
    });
  }

  return Router()
    .use(urlencoded({ extended: true }))
    .post('/payment_intents', (request, response) => {
      const params = parse(ChargeParams, request.body);
      const target = { type: 'charge', ...metadataOf(params) } as const;
      return serve(request, response, target, (key) => gateway.charge(params, key));
    })
    .post('/refunds', (request, response) => {
      const params = parse(RefundParams, request.body);
      const target = { type: 'refund', ...metadataOf(params) } as const;
      return serve(request, response, target, (key) => gateway.refund(params, key));
    });
}

function replyWith(entry: Entry): Reply {
  if (entry.type === 'refund') return { status: 200, body: toRefund(entry) };
  const intent = toPaymentIntent(entry);
  if (entry.status === 'succeeded') return { status: 200, body: intent };
  return { status: 402, body: { error: { ...toCardError(entry), payment_intent: intent } } };
}
