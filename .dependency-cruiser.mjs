// The layers that `npm run lint:imports` enforces.

const LIBRARY = '^libs/idempotency/src/';
const CORE = `${LIBRARY}core/`;
const SPECS = '\\.spec\\.ts$';
const TYPEORM = 'typeorm[^/]*|@nestjs/typeorm';
const OTHER_ORMS = '@prisma|prisma|drizzle-orm|kysely|@mikro-orm|sequelize|knex';
const MAY_NAME_TYPEORM = [`${LIBRARY}(nest|inbox)/`, '^libs/testing/'];

/** Matches packages where they are installed, and by their bare names if they are not. */
const packages = (names) => `(^|node_modules/)(@types/)?(${names})(/|$)`;

export default {
  forbidden: [
    {
      name: 'no-circle',
      comment: 'Move what both files need into the lower one. Imports of types count too.',
      from: {},
      to: { circular: true },
    },
    {
      name: 'core-knows-no-framework',
      comment: 'Declare what core/ needs as an interface, and implement it outside.',
      from: { path: CORE, pathNot: SPECS },
      to: {
        path: packages(
          `@nestjs|nestjs-cls|@nestjs-cls|rxjs|pg|pg-[^/]+|@electric-sql|${TYPEORM}|${OTHER_ORMS}`,
        ),
      },
    },
    {
      name: 'core-knows-no-other-folder',
      comment: 'The other folders build on core/. Move what it needs into it.',
      from: { path: CORE, pathNot: SPECS },
      to: { path: '^(libs|apps|test)/', pathNot: CORE },
    },
    {
      name: 'typeorm-only-in-orm',
      comment: 'TypeORM is one ORM of several. Move what depends on it to orm/.',
      from: { path: '^libs/', pathNot: [`${LIBRARY}orm/`, ...MAY_NAME_TYPEORM, SPECS] },
      to: { path: packages(TYPEORM) },
    },
    {
      name: 'typeorm-only-as-types',
      comment: 'Write `import type`, or move the code to orm/.',
      from: { path: MAY_NAME_TYPEORM, pathNot: SPECS },
      to: { path: packages(TYPEORM), dependencyTypesNot: ['type-only', 'type-import'] },
    },
    {
      name: 'typeorm-only-public-types',
      comment: 'Import the type from the package itself, or move the code to orm/.',
      from: { path: MAY_NAME_TYPEORM, pathNot: SPECS },
      to: { path: packages(TYPEORM), pathNot: '/typeorm/(dist/)?index\\.[^/]+$' },
    },
    {
      name: 'no-unresolved',
      comment: 'An import that cannot be followed could hide a circle.',
      // The browser gets one of the page's modules from a route.
      from: { pathNot: '^apps/[^/]+/public/' },
      to: { couldNotResolve: true },
    },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['require', 'node', 'import', 'default'],
    },
  },
};
