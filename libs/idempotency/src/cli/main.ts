#!/usr/bin/env node
import { run } from './program';

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

void run(process.argv).then((exitCode) => (process.exitCode = exitCode));
