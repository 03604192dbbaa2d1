import type { Readings } from './convention';

type Order = 'day-first' | 'month-first';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const TIME = /(?:T|,?\s+)\d{1,2}:\d{2}.*$/;
const TIME_AND_OFFSET =
  /[T\s](\d\d?):(\d\d)[\d:.,]*\s*([AP]M)?\s*(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?:\s*\(.*\))?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{4}|\d\d)$/;
const DAY_AND_NAME =
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/\s]?(?<name>[a-z]{3,})\.?,?[-/\s]?(?<year>\d{4}|\d\d)$/i;
const NAME_AND_DAY = /^(?<name>[a-z]{3,})\.?\s(?<day>\d\d?)(?:st|nd|rd|th)?,?\s(?<year>\d{4})$/i;
// What a spreadsheet shows for a date that lost its format: days since 30 December 1899.
const SERIAL = /^([3-6]\d{4})(?:[.,]\d+)?$/;

/** A date cell without its time of day. */
export function dayIn(cell: string): string {
  return cell.replace(TIME, '');
}

/** Moves a cell's day to UTC if its time has an offset. Without one, the day stays as written. */
export function inUtc(day: string, cell: string): string {
  const [, hour, minute, half, sign, hours, minutes = '0'] = TIME_AND_OFFSET.exec(cell) ?? [];
  if (!sign) return day;
  const hourOfDay = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  const time = Date.parse(day) + (hourOfDay * 60 + Number(minute) - offset) * 60_000;
  return new Date(time).toISOString().slice(0, 10);
}

/** The day that a cell names, as YYYY-MM-DD, under each order that it can be read in. */
export function readingsOfDay(cell: string): Readings<Order, string> {
  const [, first, separator, second, year] = YEAR_LAST.exec(cell) ?? [];
  // Nobody writes the month first with dots.
  if (year && separator !== '.') {
    return { 'day-first': iso(year, second, first), 'month-first': iso(year, first, second) };
  }
  const day = year ? iso(year, second, first) : plainDay(cell.replace(WEEKDAY, ''));
  return { 'day-first': day, 'month-first': day };
}

function plainDay(cell: string): string | undefined {
  const numbers = YEAR_FIRST.exec(cell)?.slice(1).filter(Boolean);
  if (numbers) return iso(numbers[0], numbers[1], numbers[2]);
  const named = (DAY_AND_NAME.exec(cell) ?? NAME_AND_DAY.exec(cell))?.groups;
  if (named) {
    const month = MONTHS.findIndex((name) => name.startsWith(named.name.toLowerCase())) + 1;
    return iso(named.year, String(month), named.day);
  }
  const [, serial] = SERIAL.exec(cell) ?? [];
  return serial && new Date(Date.UTC(1899, 11, 30 + Number(serial))).toISOString().slice(0, 10);
}

function iso(year: string, month: string, day: string): string | undefined {
  const text = `${year.padStart(4, '20')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  // `Date` rolls 30 February over into March.
  return new Date(text).getUTCDate() === Number(day) ? text : undefined;
}
