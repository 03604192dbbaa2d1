import type { Readings } from './convention';
import { decimalsOf } from './currency';

type Mark = 'point' | 'comma';

// Thousands are grouped by three, or by two before the last three as in India.
const NUMBER = {
  point: /^(\d*|[1-9]\d{0,2}([,'’\s])(?:(?:\d{3}\2)*|(?:\d{2}\2)*)\d{3})(?:\.(\d+))?$/,
  comma: /^(\d*|[1-9]\d{0,2}([.'’\s])(?:(?:\d{3}\2)*|(?:\d{2}\2)*)\d{3})(?:,(\d+))?$/,
};
const DIGITS_AND_SURROUNDINGS = /^([^\d.,]*)([\d.,](?:.*\d)?)(\D*)$/;
const SYMBOL = /[A-Z]{0,2}\p{Sc}|\s/gu;
const SIGNS = new Map([
  ['|', 1],
  ['+|', 1],
  ['-|', -1],
  ['|-', -1],
  ['(|)', -1],
]);

/**
 * What an amount comes to in minor units, under each decimal mark that it can be read with.
 * `NaN` stands for a number that is no whole count of minor units.
 */
export function readingsOfAmount(cell: string, currency: string): Readings<Mark, number> {
  const [, before, digits, after] = DIGITS_AND_SURROUNDINGS.exec(cell) ?? [];
  if (!digits) return {};
  const sign = before || after ? signOf(`${before}|${after}`, currency) : 1;
  if (!sign) return {};
  const decimals = decimalsOf(currency);
  return {
    point: minorUnits(NUMBER.point.exec(digits), sign, decimals),
    comma: minorUnits(NUMBER.comma.exec(digits), sign, decimals),
  };
}

/** Whether an amount, read with this mark, shows as many decimals as its currency has. */
export function hasDecimalsOf(currency: string, cell: string, mark: Mark): boolean {
  const [, fraction = ''] = (mark === 'point' ? /\.(\d+)/ : /,(\d+)/).exec(cell) ?? [];
  return fraction.length === decimalsOf(currency);
}

function signOf(surroundings: string, currency: string): number | undefined {
  const bare = surroundings.toUpperCase().replace(currency, '').replace(SYMBOL, '');
  return SIGNS.get(bare.replace(/[−–]/, '-'));
}

// Digits are shifted as text: 19.99 * 100 is not 1999.
function minorUnits(number: string[] | null, sign: number, decimals: number): number | undefined {
  if (!number) return undefined;
  const [, grouped, separator, fraction = ''] = number;
  if (Number(fraction.slice(decimals)) !== 0) return NaN;
  const whole = separator ? grouped.replaceAll(separator, '') : grouped;
  const units = Number(whole + fraction.slice(0, decimals).padEnd(decimals, '0'));
  return Number.isSafeInteger(units) ? sign * units || 0 : NaN;
}
