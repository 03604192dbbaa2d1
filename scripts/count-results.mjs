// The last line of .ci/run. There, a skipped test or a suite that cannot load is a failure.
import { readFileSync } from 'node:fs';

const run = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const failed =
  run.numFailedTests + run.numPendingTests + run.numTodoTests + run.numRuntimeErrorTestSuites;
console.log(`${run.numPassedTests} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
