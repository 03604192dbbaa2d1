import { Body, Controller, HttpStatus, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiPaymentRequiredResponse } from '@nestjs/swagger';
import { Idempotent } from 'payonce';
import { AccountId } from '../accounts/account-id.decorator';
import { Refusal } from '../refusal';
import { Settings } from '../settings';
import { CreateTipDto, TIP_PREFIX, TipDto } from './tip.dto';

/**
 * A plain handler: no phases, no table, and no key for the gateway. Only `@Idempotent()` stands
 * between a retry and a second charge.
 */
@Controller('tips')
export class TipsController {
  constructor(private readonly settings: Settings) {}

  @Post()
  @Idempotent()
  @ApiCreatedResponse({ type: TipDto })
  @ApiPaymentRequiredResponse({ description: '`card_declined`' })
  async create(@AccountId() accountId: string, @Body() dto: CreateTipDto): Promise<TipDto> {
    const { amount, currency, card, note } = dto;
    const { stripeUrl, stripeSecretKey } = this.settings.providers;
    // Not Stripe's SDK, which by default would add a random key and retry by itself.
    const response = await fetch(new URL('/v1/payment_intents', stripeUrl), {
      method: 'POST',
      headers: { Authorization: `Bearer ${stripeSecretKey}` },
      body: new URLSearchParams({
        amount: String(amount),
        currency,
        payment_method: card,
        'payment_method_types[]': 'card',
        confirm: 'true',
        error_on_requires_action: 'true',
        'metadata[orderId]': TIP_PREFIX + accountId,
        ...(note && { 'metadata[note]': note }),
      }),
      signal: AbortSignal.timeout(this.settings.callTimeoutMs),
    });
    const { id, status } = (await response.json()) as { id: string; status?: string };
    if (status === 'succeeded') return { id, amount, currency };
    if (response.status === 400 || response.status === 402) {
      throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'card_declined', 'The card was declined.');
    }
    throw new Error(`The gateway answered ${response.status}, with no verdict on the tip.`);
  }
}
