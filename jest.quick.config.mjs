import all from './jest.config.mjs';

const SUITES = [
  'http/contract',
  'http/error-policy',
  'phases/calls',
  'phases/resumable',
  'phases/rules',
  'phases/run',
  'events/inbox',
];

/** The unit specs, and the suites on the main promises that need no build, broker or browser. */
export default {
  ...all,
  testMatch: [
    '<rootDir>/{libs,apps}/**/*.spec.ts',
    ...SUITES.map((suite) => `<rootDir>/test/${suite}.e2e-spec.ts`),
  ],
};
