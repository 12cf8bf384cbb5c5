import { randomBytes } from 'node:crypto';
import { Api, startNats, startPostgres } from '../../../test/support';
import { ofKind, podsOf, readText, readYaml, render } from './chart';
import { type Pod, startPod } from './pod';

/**
 * Installs the chart with its example values, as Helm would: the migration, then one pod of each
 * app. Only what a single machine forces is changed: addresses, and the number of NATS servers.
 */
export async function installRelease(values: object = {}) {
  const [nats, postgres] = await Promise.all([startNats(), startPostgres({ tls: true })]);
  const database = new URL(postgres.url);
  const operatorKey = randomBytes(24).toString('hex');
  const secrets = {
    hookjet: {
      'nats-url': nats.url,
      'operator-key': operatorKey,
      'secrets-key': randomBytes(32).toString('base64'),
    },
    'hookjet-db-app': { uri: postgres.url.replace(database.search, '') },
    'hookjet-db-ca': { 'ca.crt': readText(String(database.searchParams.get('sslrootcert'))) },
  };

  const example = readYaml('deploy/helm/examples/hookjet-values.yaml');
  const manifests = render({
    ...example,
    listenAddress: '$(POD_IP)',
    nats: { streamReplicas: null },
    settings: { ...example.settings, HOOKJET_ALLOW_NETWORKS: '127.0.0.1/32' },
    ...values,
  });
  const start = (app: string) =>
    startPod(
      podsOf(manifests).find(({ spec }) => spec.containers[0].name === app),
      secrets,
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
