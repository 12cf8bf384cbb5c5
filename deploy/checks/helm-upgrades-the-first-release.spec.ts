import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { UpgradeScenario } from '../../test/upgrade/upgrade-scenario';
import { Api, startNats, startPostgres, until } from '../../test/support';
import { BUILD_TIMEOUT_MS, buildFirstRelease } from '../../test/support/first-release';
import { CHART, ofKind, render } from './support/chart';
import { startCluster } from './support/cluster';
import { ROOT, scratchDirectory } from './support/tools';

const APPS = ['api', 'fanout', 'delivery'];

let firstRelease: string;

beforeAll(async () => ({ root: firstRelease } = await buildFirstRelease()), BUILD_TIMEOUT_MS);

test('helm upgrade checks first, stops the old pods, migrates, and loses nothing', async () => {
  const [nats, postgres] = await Promise.all([startNats(), startPostgres()]);
  const operatorKey = randomBytes(24).toString('hex');
  const hookjet = {
    'nats-url': nats.url,
    'database-url': postgres.url,
    'operator-key': operatorKey,
    'secrets-key': randomBytes(32).toString('base64'),
  };
  const cluster = await startCluster({ hookjet }, { '0.1.0': firstRelease, new: ROOT });
  const values = JSON.stringify({
    ...Object.fromEntries(APPS.map((app) => [app, { replicas: 1 }])),
    listenAddress: '$(POD_IP)',
    nats: { streamReplicas: 1 },
    settings: { HOOKJET_ALLOW_NETWORKS: '127.0.0.1/32' },
  });
  const file = scratchDirectory().write('values.json', values);
  await cluster.helm('install', 'hookjet', join(firstRelease, CHART), '--values', file, '--wait');
  const upgrade = (...args: string[]) =>
    cluster.helm('upgrade', 'hookjet', CHART, '--values', file, '--set=image.tag=new', ...args);
  const exitCodes = () =>
    cluster.pods().flatMap(({ pod, code }) => (APPS.includes(pod.app) ? [code] : []));
  const strategies = () =>
    cluster.kubectl(['get', 'deployments', '--output=jsonpath={.items[*].spec.strategy.type}']);

  const misspelt = ['--set=settings.HOOKJET_PUBLIC_URI=x', '--set=migration.deadlineSeconds=8'];
  await expect(upgrade(...misspelt)).rejects.toThrow('pre-upgrade hooks failed');
  expect(cluster.pods().at(-1)?.pod.output()).toContain('HOOKJET_PUBLIC_URL');
  expect(exitCodes()).toEqual([undefined, undefined, undefined]);

  const scenario = new UpgradeScenario(new Api(`http://${cluster.apiAddress}:8470`, operatorKey));
  await scenario.begin();
  async function betweenReleases() {
    await until(() => exitCodes().filter((code) => code === 0).length === 3, { timeout: 90_000 });
    scenario.mendReceivers();
  }
  await scenario.holdEvents();
  await Promise.all([upgrade('--wait'), betweenReleases()]);
  await scenario.expectNothingLost();

  // The next upgrade is an ordinary one.
  await upgrade('--wait');
  expect(strategies()).toBe('RollingUpdate RollingUpdate RollingUpdate');
  expect(cluster.pods().at(-1)?.pod.output()).toContain('up to date');
  expect(exitCodes()).toEqual([0, 0, 0, undefined, undefined, undefined]);
}, 300_000);

test('a tool that only renders the chart can ask for the same', () => {
  const manifests = render({ migration: { stopFirst: true } });
  const jobs = ofKind(manifests, 'Job').map(({ metadata, spec }) => [
    spec.template.spec.containers[0].args.includes('--check'),
    'annotations' in metadata,
  ]);
  expect(jobs.sort()).toEqual([
    [false, false],
    [true, true],
  ]);
  const strategies = ofKind(manifests, 'Deployment').map(({ spec }) => spec.strategy);
  expect(strategies).toEqual(Array(3).fill({ type: 'Recreate' }));
});
