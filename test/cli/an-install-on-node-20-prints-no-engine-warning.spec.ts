import { minVersion, satisfies, subset } from 'semver';
import sdk from '../../libs/client/package.json';
import lock from '../../package-lock.json';
import hookjet from '../../package.json';

const oldestNode = minVersion(hookjet.engines.node);

test('every locked package runs on the oldest Node that Hookjet names', () => {
  expect(oldestNode.major).toBe(20);
  const needNewer = Object.entries(lock.packages)
    .filter(([, { engines }]) => engines?.node && !satisfies(oldestNode, engines.node))
    .map(([path, { engines }]) => `${path} needs ${engines.node}`);
  expect(needNewer).toEqual([]);
});

// An installed package has no lockfile. From 10.1.4 on, its content-disposition needs Node 22.
test('an install without the lockfile cannot take a later @fastify/static', () => {
  expect(subset(hookjet.dependencies['@fastify/static'], '<10.1.4')).toBe(true);
});

test("the SDK takes any Node 20, installs nothing else, and has Hookjet's version", () => {
  expect(subset('20', sdk.engines.node)).toBe(true);
  expect(sdk).not.toHaveProperty('dependencies');
  const required = Object.keys(sdk.peerDependencies).filter(
    (name) => !sdk.peerDependenciesMeta[name]?.optional,
  );
  expect(required).toEqual([]);
  expect(sdk.version).toBe(hookjet.version);
});
