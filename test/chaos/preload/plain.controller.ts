import { Body, Controller, Headers, HttpException, HttpStatus, Post } from '@nestjs/common';
import { Idempotent } from 'payonce';
import { DataSource } from 'typeorm';
import { Settings } from '../../../apps/payments/src/settings';

/** What each of these handlers is sent. The note is the operation's key. */
interface Noted {
  amount: number;
  note: string;
}

interface Charge {
  id: string;
  status: string;
}

/** Handlers without phases, which only the chaos run loads. The sample's tips are a fourth kind. */
@Controller()
export class PlainController {
  constructor(
    private readonly dataSource: DataSource,
    private readonly settings: Settings,
  ) {}

  /** Its one effect is a row, which no constraint keeps from being inserted twice. */
  @Post('rows')
  @Idempotent()
  async insert(@Body() { amount, note }: Noted): Promise<{ id: string }> {
    const [row] = await this.dataSource.query<{ id: string }[]>(
      'INSERT INTO plain_rows (amount, note) VALUES ($1, $2) RETURNING id',
      [amount, note],
    );
    return row;
  }

  /** Its one effect is a request that carries the operation's key. */
  @Post('keyed-charges')
  @Idempotent()
  async charge(
    @Headers('Idempotency-Key') key: string,
    @Body() { amount, note }: Noted,
  ): Promise<{ id: string }> {
    const response = await this.gateway('', {
      method: 'POST',
      headers: { 'Idempotency-Key': `charge-${key}` },
      body: new URLSearchParams({
        amount: String(amount),
        currency: 'usd',
        payment_method: 'pm_card_visa',
        confirm: 'true',
        'metadata[reference]': note,
        'metadata[note]': note,
      }),
    });
    const body = (await response.json()) as Charge & { error?: { payment_intent?: Charge } };
    // The gateway replays a 500 for as long as it keeps the key, so only a search gets past one.
    const charge =
      response.status === 500 ? await this.find(note) : (body.error?.payment_intent ?? body);
    if (charge?.status === 'succeeded') return { id: charge.id };
    if (charge?.status !== 'requires_payment_method') {
      throw new Error(`The gateway answered ${response.status}.`);
    }
    throw new HttpException('The card was declined.', HttpStatus.PAYMENT_REQUIRED);
  }

  /** It only reads. Each run gives another id, so that a second answer would be noticed. */
  @Post('quotes')
  @Idempotent()
  async quote(): Promise<{ id: string }> {
    const [row] = await this.dataSource.query<{ id: string }[]>('SELECT gen_random_uuid() AS id');
    return row;
  }

  private async find(reference: string): Promise<Charge | undefined> {
    const query = new URLSearchParams({ query: `metadata['reference']:'${reference}'` });
    const response = await this.gateway(`/search?${query.toString()}`);
    return ((await response.json()) as { data?: Charge[] }).data?.at(0);
  }

  private gateway(
    path: string,
    init: RequestInit & { headers?: Record<string, string> } = {},
  ): Promise<Response> {
    const { providers, callTimeoutMs } = this.settings;
    return fetch(new URL(`/v1/payment_intents${path}`, providers.stripeUrl), {
      ...init,
      headers: { ...init.headers, Authorization: `Bearer ${providers.stripeSecretKey}` },
      signal: AbortSignal.timeout(callTimeoutMs),
    });
  }
}
