import { join } from 'node:path';
import { format } from 'prettier';
import { ROOT } from '../support/server-process';
import { whatIsMissing } from './harness/programs';
import { progress } from './harness/progress';
import { Rig } from './harness/rig';
import { type BenchOptions, parseOptions } from './options';
import { publish } from './report/publish';
import { byTable, type Row, toMarkdown } from './report/table';
import { SECTIONS } from './sections/sections';

async function measure(options: BenchOptions): Promise<void> {
  await using rig = await Rig.start(options);
  // PostgreSQL runs detached, so it would outlive an interrupted benchmark.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void rig[Symbol.asyncDispose]().finally(() => process.exit(1)));
  }
  const machine = await rig.describe();
  console.log(`${machine}\n`);

  for (const section of SECTIONS.filter(({ name }) => options.only.includes(name))) {
    progress(`${section.name}: starting`);
    const rows: Row[] = [];
    for await (const row of section.measure(rig)) rows.push(row);
    const tables = byTable(rows).map(([table, cells]) => toMarkdown(table, cells));
    const text = [`### ${section.title}`, ...tables].join('\n\n');
    console.log(await format(text, { parser: 'markdown' }));
    if (options.write) await publish(join(ROOT, 'docs'), machine, rows);
  }
  progress('Done');
}

async function main(): Promise<void> {
  const names = SECTIONS.map(({ name }) => name);
  const options = parseOptions(process.argv.slice(2), names);
  if (options.list) {
    for (const { name, title } of SECTIONS) console.log(name.padEnd(16) + title);
    return;
  }
  const missing = whatIsMissing();
  if (!missing) return measure(options);
  console.error(missing);
  process.exitCode = 1;
}

void main();
