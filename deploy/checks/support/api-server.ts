import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { Agent, request } from 'undici';
import { closeLater, freePort, until } from '../../../test/support';
import { type Manifest, NAMESPACE, readText } from './chart';
import { launch, run, scratchDirectory } from './tools';

/** A real kube-apiserver and its etcd, with no nodes. Both listen and advertise on loopback only. */
export async function startApiServer() {
  const scratch = scratchDirectory();
  const etcdUrl = `http://127.0.0.1:${await freePort()}`;
  const peerUrl = `http://127.0.0.1:${await freePort()}`;
  const port = await freePort();
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = scratch.write('key.pem', String(privateKey.export({ type: 'sec1', format: 'pem' })));

  launch('etcd', [
    `--data-dir=${scratch.path}/etcd`,
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ]);
  const server = launch('kube-apiserver', [
    `--etcd-servers=${etcdUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    // It would refuse to publish a loopback address as the `kubernetes` Service's endpoint.
    '--endpoint-reconciler-type=none',
    `--secure-port=${port}`,
    `--cert-dir=${scratch.path}`,
    `--token-auth-file=${scratch.write('tokens.csv', `${token},check,1,system:masters\n`)}`,
    '--authorization-mode=RBAC',
    `--service-account-issuer=https://127.0.0.1:${port}`,
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
    '--service-cluster-ip-range=10.96.0.0/24',
  ]);

  const cluster = {
    server: `https://127.0.0.1:${port}`,
    'certificate-authority': `${scratch.path}/apiserver.crt`,
  };
  const kubeconfig = scratch.write(
    'kubeconfig.json',
    JSON.stringify({
      clusters: [{ name: 'check', cluster }],
      users: [{ name: 'check', user: { token } }],
      contexts: [
        { name: 'check', context: { cluster: 'check', user: 'check', namespace: NAMESPACE } },
      ],
      'current-context': 'check',
    }),
  );
  const connection = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${scratch.path}/cache`];
  const kubectl = (args: string[], input?: string) =>
    run('kubectl', [...connection, ...args], { input });

  try {
    await until(() => kubectl(['get', '--raw=/readyz']) === 'ok', {
      timeout: 100_000,
      interval: 500,
    });
  } catch (cause) {
    throw new Error(`The API server did not start:\n${server.output().slice(-2000)}`, { cause });
  }
  kubectl(['create', 'namespace', NAMESPACE]);
  // Its controller does not run here.
  kubectl(['create', 'serviceaccount', 'default']);

  const dispatcher = new Agent({ connect: { ca: readText(cluster['certificate-authority']) } });
  closeLater(() => dispatcher.destroy());
  /** Unlike `kubectl`, it does not hold up the receivers in this process. */
  async function callPods(method: string, path = '', body?: object): Promise<Manifest> {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const answer = await request(`${cluster.server}/api/v1/namespaces/${NAMESPACE}/pods${path}`, {
      method,
      dispatcher,
      headers: { authorization: `Bearer ${token}`, 'content-type': type },
      body: body && JSON.stringify(body),
    });
    const text = await answer.body.text();
    if (answer.statusCode >= 300) throw new Error(text);
    return JSON.parse(text);
  }

  return { kubectl, kubeconfig, callPods };
}

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;
