import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { CHART, readText } from './support/chart';
import { expectShippedNats } from './support/shipped-nats';
import { ROOT, run, scratchDirectory } from './support/tools';

const SECRETS = [
  'NATS_TOKEN',
  'NATS_PRODUCER_PASSWORD',
  'POSTGRES_PASSWORD',
  'GRAFANA_PASSWORD',
  'HOOKJET_OPERATOR_KEY',
  'HOOKJET_SECRETS_KEY',
];

// A copy, so that a developer's own .env is neither read nor replaced.
const scratch = scratchDirectory();
const copy = (path: string) => join(scratch.path, path);

beforeAll(() => {
  for (const path of ['deploy/compose', 'deploy/Dockerfile', CHART]) {
    cpSync(join(ROOT, path), copy(path), { recursive: true });
  }
});

function resolveWith(names: string[]) {
  scratch.write('deploy/compose/.env', names.map((name) => `${name}=12k\n`).join(''));
  const file = copy('deploy/compose/compose.yaml');
  return JSON.parse(run('docker-compose', ['--file', file, 'config', '--format=json'])).services;
}

test('Compose resolves the file, every mounted path exists, and ports stay on loopback', () => {
  const services = resolveWith(SECRETS);
  const all = (field: string) => Object.values(services).flatMap((service) => service[field] ?? []);
  const mounted = all('volumes').filter(({ type }) => type === 'bind');
  const { context, dockerfile } = services.migrate.build;
  const paths = [...mounted.map(({ source }) => source), join(context, dockerfile)];

  expect(paths).toHaveLength(7);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  expect(new Set(all('ports').map((port) => port.host_ip))).toEqual(new Set(['127.0.0.1']));
});

test.each(SECRETS)('it has no default for %s', (name) => {
  expect(() => resolveWith(SECRETS.filter((other) => other !== name))).toThrow(name);
});

test("promtool passes Prometheus's configuration, with the rules beside it", () => {
  cpSync(copy(`${CHART}/alerts.yaml`), copy('deploy/compose/alerts.yaml'));
  const output = run('promtool', ['check', 'config', copy('deploy/compose/prometheus.yaml')]);
  expect(output).toMatch(/SUCCESS: \d+ rules found/);
});

test('its NATS flushes and has both users, with passwords that look like sizes', async () => {
  const { nats, api } = resolveWith(SECRETS);
  const config = readText('deploy/compose/nats.conf');
  const { username: user, password } = new URL(api.environment.HOOKJET_NATS_URL);
  await expectShippedNats(config, nats.environment, [
    { user, pass: password },
    { user: 'producer', pass: '12k' },
  ]);
});
