import type { Command } from 'commander';
import type { Page } from '../../maintenance/admin';
import { type Cell, table } from '../text';

/** The end of a command's help. */
export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  payonce ${command}`).join('\n')}`;
}

/** Adds the options of a list. */
export function paged(command: Command): Command {
  return command
    .option('--limit <count>', 'how many to show, up to 1000 (default: 50)', Number)
    .option('--after <cursor>', 'go on after an earlier page');
}

/** Adds the option that a command needs if it cannot be undone. */
export function irreversible(command: Command): Command {
  return command.requiredOption('--yes', 'confirm it: this cannot be undone');
}

/** A page as a table, and how to get the next one. */
export function pageLines<Item>(
  { items, next }: Page<Item>,
  columns: Record<string, (item: Item) => Cell>,
): string[] {
  if (items.length === 0) return ['None.'];
  const rows = items.map((item) => Object.values(columns).map((read) => read(item)));
  const more = next === null ? [] : ['', `There are more. Add: --after ${next}`];
  return [...table([Object.keys(columns), ...rows]), ...more];
}
