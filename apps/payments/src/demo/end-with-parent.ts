// Preloaded into the demo's children, so that they end even when the demo itself is killed.
process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
