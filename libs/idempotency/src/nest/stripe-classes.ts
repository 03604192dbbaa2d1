import type { Codec } from '../core/codec';

interface StripeSdk {
  Decimal?: { from(text: string): unknown };
}

/**
 * Lets the `*_decimal` fields of Stripe's objects keep their methods. The SDK does not export their
 * class, so no application could list it. It is loaded only once a value of an unknown class is met.
 */
export function registerStripeClasses(codec: Codec): void {
  let sdk: StripeSdk | undefined;
  codec.registerConverter('Stripe Decimal', {
    to: (value) => ('toFixed' in (value as object) ? '0' : undefined),
    from: (text) => (sdk ??= loadStripe()).Decimal?.from(text as string),
  });
}

function loadStripe(): StripeSdk {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- it need not be installed
    return require('stripe') as StripeSdk;
  } catch {
    return {};
  }
}
