import { join } from 'node:path';
import { format } from 'prettier';
import { interruption } from '../support/interruption';
import { ROOT } from '../support/server-process';
import { whatIsMissing } from './harness/programs';
import { progress } from './harness/progress';
import { Rig } from './harness/rig';
import { type BenchOptions, parseOptions } from './options';
import { publish } from './report/publish';
import { byTable, type Row, toMarkdown } from './report/table';
import type { Section } from './sections/section';
import { SECTIONS } from './sections/sections';

async function measure(options: BenchOptions): Promise<void> {
  const interrupted = interruption(() => {
    progress('Stopping after this step');
    process.exitCode = 1;
  });
  await using rig = await Rig.start(options, interrupted);
  const machine = await rig.describe();
  console.log(`${machine}\n`);

  const failed: string[] = [];
  for (const section of SECTIONS.filter(({ name }) => options.only.includes(name))) {
    if (rig.signal.aborted) return;
    try {
      const rows = await report(rig, section);
      if (options.write) await publish(join(ROOT, 'docs'), machine, rows);
    } catch (error) {
      if (rig.signal.aborted) return;
      // The other sections are still worth having.
      console.error(error);
      failed.push(section.name);
      process.exitCode = 1;
    }
  }
  progress(failed.length > 0 ? `Failed: ${failed.join(',')}` : 'Done');
}

/** Measures a section, and prints its tables once all its checks have passed. */
async function report(rig: Rig, section: Section): Promise<Row[]> {
  progress(`${section.name}: starting`);
  const rows: Row[] = [];
  for await (const row of section.measure(rig)) {
    rig.signal.throwIfAborted();
    rows.push(row);
  }
  const tables = byTable(rows).map(([table, cells]) => toMarkdown(table, cells));
  const text = [`### ${section.title}`, ...tables].join('\n\n');
  console.log(await format(text, { parser: 'markdown' }));
  return rows;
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
