const { projects, maxWorkers, testTimeout } = require('../../jest.config');

// As the end-to-end tests, without their shared Hookjet.
module.exports = {
  ...projects.find(({ displayName }) => displayName === 'end-to-end'),
  displayName: 'deploy',
  roots: [__dirname],
  globalSetup: undefined,
  globalTeardown: undefined,
  maxWorkers,
  testTimeout,
};
