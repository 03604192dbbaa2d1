import { type Request, type Response, Router, urlencoded } from 'express';
import type { Target } from '../faults/fault';
import type { Entry } from '../ledger/entry';
import { parse } from '../parse';
import { errorReply, type Reply } from '../reply';
import type { Sandbox } from '../sandbox';
import { ChargeParams, metadataOf, RefundListParams, RefundParams, SearchParams } from './params';
import { toCardError, toPaymentIntent, toRefund } from './stripe-objects';

/** The part of Stripe's API that the sample calls. */
export function gatewayRoutes(sandbox: Sandbox): Router {
  const { gateway, ledger, keys, faults, network, webhooks } = sandbox;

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

  function inquire(response: Response, about: Partial<Entry>, read: () => object): Promise<void> {
    const target = { ...about, type: 'inquiry' } as const;
    return network.carry(response, target, async () => {
      await faults.wait(faults.strike('slow', target));
      return { status: 200, body: read() };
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
    })
    .get('/payment_intents/search', (request, response) => {
      const reference = parse(SearchParams, request.query).query.split("'").at(-2);
      const find = (): Entry[] => [...ledger.find({ type: 'charge', reference })];
      return inquire(response, { ...find()[0], reference }, () => {
        const data = find().map(toPaymentIntent);
        return { object: 'search_result', data, has_more: false, next_page: null };
      });
    })
    .get('/refunds', (request, response) => {
      const { payment_intent, limit, starting_after } = parse(RefundListParams, request.query);
      const charge = ledger.get(payment_intent);
      return inquire(response, charge, () => {
        const newestFirst = [...ledger.find({ chargeId: charge.id })].reverse();
        const rest = newestFirst.slice(
          newestFirst.findIndex(({ id }) => id === starting_after) + 1,
        );
        const data = rest.slice(0, limit).map(toRefund);
        return { object: 'list', data, has_more: rest.length > limit };
      });
    });
}

function replyWith(entry: Entry): Reply {
  if (entry.type === 'refund') return { status: 200, body: toRefund(entry) };
  const intent = toPaymentIntent(entry);
  if (entry.status === 'succeeded') return { status: 200, body: intent };
  return { status: 402, body: { error: { ...toCardError(entry), payment_intent: intent } } };
}
