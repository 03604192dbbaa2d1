/** Lists the tests that this machine could not run, so that a green run hides nothing. */
export default class SkippedReporter {
  onRunComplete(_contexts, { testResults }) {
    const skipped = testResults.flatMap((file) =>
      file.testResults.filter((test) => test.status === 'pending'),
    );
    const filtered = process.argv.some((argument) => /^(-t|--testNamePattern)/.test(argument));
    if (skipped.length === 0 || filtered) return;
    console.log(`\nSkipped for want of a server or program (.ci/run installs them all):`);
    for (const test of skipped) console.log(`  - ${test.fullName}`);
  }
}
