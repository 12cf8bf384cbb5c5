import { setTimeout as sleep } from 'node:timers/promises';
import { closeLater } from '../../../test/support';
import { startApiServer } from './api-server';
import type { Manifest } from './chart';
import { newAddress, type Pod, type Secrets, startPod } from './pod';
import { launch } from './tools';

const POLL_MS = 250;

/**
 * Kubernetes' own API server and its controllers of Deployments and Jobs, with a stand-in for one
 * node that runs each pod as a process. `images` has the checkout for each tag. There are no
 * Services, so the API's one pod always gets `apiAddress`.
 */
export async function startCluster(secrets: Secrets, images: Record<string, string>) {
  const { kubectl, kubeconfig, callPods } = await startApiServer();
  launch('kube-controller-manager', [
    `--kubeconfig=${kubeconfig}`,
    '--controllers=deployment-controller,replicaset-controller,job-controller,garbage-collector-controller',
    '--leader-elect=false',
    '--secure-port=0',
  ]);

  const apiAddress = newAddress();
  const pods = new Map<string, { pod: Pod; code?: number | null; stopping?: unknown }>();

  async function start({ metadata: { name, uid }, spec }: Manifest) {
    await callPods('POST', `/${name}/binding`, { metadata: { name }, target: { name: 'node' } });
    const [{ name: app, image }] = spec.containers;
    const pod = startPod({ spec }, secrets, {
      address: app === 'api' ? apiAddress : undefined,
      image: images[image.split(':')[1]],
    });
    pods.set(uid, { pod });
    void pod.exited.then((code) => pods.set(uid, { pod, code }));
  }

  async function tend(manifest: Manifest) {
    const { name, uid, deletionTimestamp } = manifest.metadata;
    const known = pods.get(uid);
    if (!known) return start(manifest);
    const report = (status: object) => callPods('PATCH', `/${name}/status`, { status });
    if (known.code !== undefined) {
      await report({ phase: known.code === 0 ? 'Succeeded' : 'Failed' });
      if (deletionTimestamp) await callPods('DELETE', `/${name}`, { gracePeriodSeconds: 0 });
    } else if (deletionTimestamp) {
      known.stopping ??= known.pod.stop('SIGTERM');
    } else {
      const ready = await known.pod.passes('readinessProbe').catch(() => false);
      const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False' }];
      await report({ phase: 'Running', conditions });
    }
  }

  let running = true;
  closeLater(() => (running = false));
  async function tendPods() {
    for (; running; await sleep(POLL_MS)) {
      // A pod may go between the list and the call about it. The next round sees that.
      await callPods('GET')
        .then(({ items }) => Promise.allSettled(items.map(tend)))
        .catch(() => undefined);
    }
  }
  void tendPods();

  async function helm(...args: string[]) {
    const command = launch('helm', [`--kubeconfig=${kubeconfig}`, ...args]);
    if ((await command.exited) !== 0) throw new Error(command.output());
  }

  return { kubectl, helm, apiAddress, pods: () => [...pods.values()] };
}
