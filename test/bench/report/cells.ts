const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** A measured number, to the three digits that mean something. */
export function figure(value: number | undefined): string {
  return value === undefined ? '–' : THREE_DIGITS.format(value);
}

/** An exact number. */
export function count(value: number): string {
  return value.toLocaleString('en');
}

/** A share of 1, in whole per cent. */
export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** A size in the largest binary unit that it fills. */
export function size(bytes: number): string {
  if (bytes >= 2 ** 20) return `${figure(bytes / 2 ** 20)} MiB`;
  return bytes >= 2 ** 10 ? `${figure(bytes / 2 ** 10)} KiB` : `${bytes} B`;
}
