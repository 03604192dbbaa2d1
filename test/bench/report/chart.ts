import { CONTENDERS, PLATFORMS } from '../options';

const COLOURS = ['#afb8c1', '#d4a72c', '#cf6679', '#0969da'];
const MARGIN = 16;
const TOP = 84;
const TITLE_WIDTH = 246;
const PANEL_WIDTH = 320;
const LONGEST_BAR = 250;
const BAR_HEIGHT = 14;
const GROUP_HEIGHT = COLOURS.length * BAR_HEIGHT + 18;
const LEGEND_STEP = 130;

/** Draws the table of rates as SVG: a panel for each platform, and a group of bars for each load. */
export function drawChart(rows: string[][]): string {
  const loads = [...Map.groupBy(rows, ([load]) => load)];
  const platforms = Object.values(PLATFORMS);
  const left = (platform: string): number =>
    TITLE_WIDTH + platforms.indexOf(platform) * PANEL_WIDTH;
  const width = TITLE_WIDTH + platforms.length * PANEL_WIDTH;
  const height = TOP + loads.length * GROUP_HEIGHT;
  const title = 'Requests a second. Longer is better, and each load has its own scale.';

  const legend = Object.values(CONTENDERS).flatMap((name, index) => {
    const x = MARGIN + index * LEGEND_STEP;
    return [bar(x, 36, BAR_HEIGHT, index), text(x + BAR_HEIGHT + 6, 46, name)];
  });
  const groups = loads.flatMap(([load, own], index) => {
    const y = TOP + index * GROUP_HEIGHT;
    const highest = Math.max(...own.flatMap(ratesOf).map(toNumber));
    const bars = own.flatMap((row) => group(left(row[1]), y, ratesOf(row), highest));
    return [text(MARGIN, y + 2 * BAR_HEIGHT + 4, load), ...bars];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    `<title>${title}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(MARGIN, 22, title, 'bold'),
    ...legend,
    ...platforms.map((platform) => text(left(platform), TOP - 10, platform, 'bold')),
    ...groups,
    '</svg>\n',
  ].join('\n');
}

function ratesOf(row: string[]): string[] {
  return row.slice(2, 2 + COLOURS.length);
}

/** A contender that did not run has no number, and counts as 0. */
function toNumber(cell: string): number {
  return Number(cell.replaceAll(',', '')) || 0;
}

function group(x: number, top: number, rates: string[], highest: number): string[] {
  return rates.flatMap((rate, index) => {
    const length = Math.round((toNumber(rate) / highest) * LONGEST_BAR);
    const y = top + index * BAR_HEIGHT;
    return toNumber(rate) > 0 ? [bar(x, y, length, index), text(x + length + 5, y + 10, rate)] : [];
  });
}

function bar(x: number, y: number, length: number, contender: number): string {
  return `<rect x="${x}" y="${y}" width="${length}" height="${BAR_HEIGHT - 2}" fill="${COLOURS[contender]}"/>`;
}

function text(x: number, y: number, content: string, weight = 'normal'): string {
  return `<text x="${x}" y="${y}" font-weight="${weight}">${content}</text>`;
}
