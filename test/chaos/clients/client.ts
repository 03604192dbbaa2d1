import { randomUUID } from 'node:crypto';
import type { Order } from '../../../apps/payments/src/orders/order.entity';
import type { Payment } from '../../../apps/payments/src/payments/payment.entity';
import type { SandboxControl } from '../../../apps/sandbox/src/control/sandbox-control';
import type { Random, Range } from '../random';
import { isPlain, type RouteName, ROUTES } from '../routes';
import { GIVE_UP_MS } from '../timings';
import type { Balancer } from './balancer';
import { HABIT_WEIGHTS, type HabitName, HABITS } from './habits';
import { type Intent, isSame } from './intent';

const SECOND_TAB_CHANCE = 0.05;
const ORDER_AMOUNT: Range = [2000, 9000];
/** Now and then more than is left of the charge, or than the wallet holds. */
const REFUND_AMOUNT: Range = [100, 1500];
const PAYOUT_AMOUNT: Range = [100, 6000];
const PLAIN_AMOUNT: Range = [100, 900];

/** One account, which uses the given routes, one after another. */
export class Client {
  readonly intents: Intent[] = [];
  /** How many of them have had a final answer. */
  answered = 0;
  private lastPaymentId?: string;
  private readonly weights: Record<string, number>;

  constructor(
    private readonly account: number,
    private readonly balancer: Balancer,
    private readonly random: Random,
    routes: RouteName[],
  ) {
    this.weights = Object.fromEntries(routes.map((route) => [route, ROUTES[route].weight]));
  }

  act(): Promise<void> {
    const route = this.random.weighted(this.weights) as RouteName;
    if (isPlain({ route })) {
      const amount = this.random.between(PLAIN_AMOUNT);
      return this.pursueNoted(route, { amount, currency: 'usd', card: 'pm_card_visa' });
    }
    if (route === 'payments' || !this.lastPaymentId) return this.pay();
    return route === 'refunds' ? this.refund() : this.payOut();
  }

  /** Retries what a plain handler has left unanswered, since nothing but a retry resumes one. */
  async returnToPlain(): Promise<void> {
    for (const intent of this.intents.filter((one) => isPlain(one) && one.answers.length === 0)) {
      const answer = await this.balancer.insist(intent, GIVE_UP_MS);
      if (answer) intent.answers.push(answer);
    }
  }

  /** Makes a payment whose verdict the gateway never tells, so that it must end up parked. */
  async strand(sandbox: SandboxControl): Promise<void> {
    const intent = await this.newPayment();
    const match = intent.body.orderId;
    await sandbox.arm({ kind: 'saved_error', match }, { kind: 'webhook_lost', match });
    this.intents.push({ ...intent, stranded: true, abandoned: true });
    await this.balancer.send(intent, GIVE_UP_MS);
  }

  private async pay(): Promise<void> {
    const intent = await this.newPayment();
    const tabs = [intent];
    if (this.random.chance(SECOND_TAB_CHANCE)) {
      tabs.push({ ...intent, key: randomUUID(), answers: [] });
    }
    await Promise.all(tabs.map((tab) => this.pursue(tab)));
    const [answer] = intent.answers;
    if (answer?.status === 201) this.lastPaymentId = (JSON.parse(answer.text) as Payment).id;
  }

  private refund(): Promise<void> {
    const amount = this.random.between(REFUND_AMOUNT);
    return this.pursueNoted('refunds', { paymentId: this.lastPaymentId, amount });
  }

  private payOut(): Promise<void> {
    const amount = this.random.between(PAYOUT_AMOUNT);
    return this.pursueNoted('payouts', { amount, currency: 'usd', destination: 'DE89' });
  }

  private async newPayment(): Promise<Intent> {
    const { account } = this;
    const amount = this.random.between(ORDER_AMOUNT);
    const request = { account, route: 'orders', body: { amount, currency: 'usd' } } as const;
    const answer = await this.balancer.insist(request, GIVE_UP_MS);
    if (answer?.status !== 201) throw new Error(`No order was created: ${answer?.text}`);
    const { id: orderId, idempotencyKey: key } = JSON.parse(answer.text) as Order;
    const body = { orderId, amount, card: 'pm_card_visa' };
    return { account, route: 'payments', body, key, answers: [] };
  }

  private pursueNoted<Body extends Intent['body']>(route: RouteName, body: Body): Promise<void> {
    const { account } = this;
    const key = randomUUID();
    return this.pursue({ account, route, body: { ...body, note: key }, key, answers: [] });
  }

  private async pursue(intent: Intent): Promise<void> {
    const { answers } = intent;
    const habit = this.random.weighted<HabitName>(HABIT_WEIGHTS);
    this.intents.push(intent);
    for (const heard of await HABITS[habit](intent, this.balancer, this.random)) {
      if (heard && !answers.some((answer) => isSame(answer, heard))) answers.push(heard);
    }
    if (answers.length > 0) this.answered++;
  }
}
