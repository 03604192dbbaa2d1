import type { Command } from 'commander';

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
