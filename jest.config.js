const { compilerOptions } = require('./tsconfig.json');

const swc = {
  swcrc: false,
  module: { type: 'commonjs' },
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
    // swc rewrites the aliases, because Jest does not map names for the global set-up.
    baseUrl: __dirname,
    paths: compilerOptions.paths,
  },
};

const shared = {
  rootDir: __dirname,
  testEnvironment: 'node',
  transform: { '\\.ts$|node_modules/.+\\.js$': ['@swc/jest', swc] },
  // Its packages are published only as ES modules.
  transformIgnorePatterns: ['node_modules/(?!.*@octokit/)'],
  // A lazy `import()` names the compiled file.
  moduleNameMapper: { '^(\\.\\.?/.*)\\.js$': '$1' },
};

const endToEnd = {
  ...shared,
  roots: ['<rootDir>/test'],
  // Jest runs these only when a test of such a project is selected.
  globalSetup: '<rootDir>/test/support/jest/start-shared.ts',
  globalTeardown: '<rootDir>/test/support/jest/stop-shared.ts',
  setupFilesAfterEnv: ['<rootDir>/test/support/jest/close-after-file.ts'],
  testMatch: ['**/*.spec.ts'],
};

module.exports = {
  // The apps and servers under test need the cores more than a third worker does. The slow tests
  // spend much of their time waiting, so `npm run test:slow` has three.
  maxWorkers: 2,
  testTimeout: 120_000,
  testSequencer: '<rootDir>/test/support/jest/sequencer.mjs',
  projects: [
    {
      ...shared,
      displayName: 'unit',
      roots: ['<rootDir>/libs', '<rootDir>/apps'],
      testMatch: ['**/*.spec.ts'],
    },
    { ...endToEnd, displayName: 'end-to-end', testPathIgnorePatterns: ['\\.slow\\.spec\\.ts$'] },
    { ...endToEnd, displayName: 'slow', testMatch: ['**/*.slow.spec.ts'] },
  ],
};
