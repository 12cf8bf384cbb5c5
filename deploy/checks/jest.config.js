const { projects, testTimeout } = require('../../jest.config');

const { rootDir, transform, transformIgnorePatterns, moduleNameMapper } = projects[0];

module.exports = {
  rootDir,
  transform,
  transformIgnorePatterns,
  moduleNameMapper,
  testTimeout,
  roots: [__dirname],
  maxWorkers: 2,
};
