import { randomBytes } from 'node:crypto';
import { SCHEMA } from '../../../apps/cli/src/relay/schema';
import { Api, startNats, startPostgres } from '../../../test/support';
import { ofKind, podsOf, readText, readYaml, render } from './chart';
import { newAddress, type Pod, startPod } from './pod';

/**
 * Installs the chart with its example values, as Helm would: the migration, then one pod of each
 * app, and a relay. Only what a single machine forces is changed: addresses, the number of NATS
 * servers, and the outbox's database.
 */
export async function installRelease(values: object = {}) {
  const [nats, postgres] = await Promise.all([startNats(), startPostgres({ tls: true })]);
  const database = new URL(postgres.url);
  const operatorKey = randomBytes(24).toString('hex');
  const secrets = {
    hookjet: {
      'nats-url': nats.url,
      'operator-key': operatorKey,
      'relay-key': operatorKey,
      'secrets-key': randomBytes(32).toString('base64'),
    },
    'hookjet-db-app': { uri: postgres.url.replace(database.search, '') },
    'hookjet-db-ca': { 'ca.crt': readText(String(database.searchParams.get('sslrootcert'))) },
  };

  await postgres.query(SCHEMA);

  const apiAddress = newAddress();
  const example = readYaml('deploy/helm/examples/hookjet-values.yaml');
  const manifests = render({
    ...example,
    listenAddress: '$(POD_IP)',
    nats: { streamReplicas: null },
    settings: { ...example.settings, HOOKJET_ALLOW_NETWORKS: '127.0.0.1/32' },
    secrets: { ...example.secrets, outboxUrl: example.secrets.databaseUrl },
    relay: { enabled: true, apiUrl: `http://${apiAddress}:8470`, caSecret: 'hookjet-db-ca' },
    networkPolicy: { enabled: false },
    ...values,
  });
  const start = (app: string) =>
    startPod(
      podsOf(manifests).find(({ spec }) => spec.containers[0].name === app),
      secrets,
      { address: app === 'api' ? apiAddress : undefined },
    );

  const migration = start('migrate');
  if ((await migration.exited) !== 0) throw new Error(migration.output());
  const pods: Pod[] = ofKind(manifests, 'Deployment').map(({ spec }) =>
    start(spec.template.spec.containers[0].name),
  );
  await Promise.all(pods.map((pod) => pod.ready()));

  const api = new Api(`http://${pods[0].addressOf('http')}`, operatorKey);
  return { manifests, pods, api, nats, postgres };
}

export type Release = Awaited<ReturnType<typeof installRelease>>;
