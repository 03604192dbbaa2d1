/** The topic that announces a captured payment. */
export const PAYMENT_CAPTURED = 'payment.captured';

/** Its payload: the payment. */
export interface PaymentCaptured {
  id: string;
  accountId: string;
  amount: number;
  currency: string;
}
