// ISO 4217. `Intl` is no substitute: it gives the decimals in everyday use, such as none for IQD.
const CODES_BY_DECIMALS = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  3: 'BHD IQD JOD KWD LYD OMR TND',
  4: 'CLF UYW',
};

const DECIMALS = new Map(
  Object.entries(CODES_BY_DECIMALS).flatMap(([decimals, codes]) =>
    codes.split(' ').map((code) => [code, Number(decimals)] as const),
  ),
);

/** How many decimals a currency's minor unit stands for. */
export function decimalsOf(currency: string): number {
  return DECIMALS.get(currency) ?? 2;
}
