import { randomInt } from 'node:crypto';
import { until } from '../../../test/support';
import type { Manifest } from './chart';
import { launch, ROOT, scratchDirectory } from './tools';

/** Secrets by name, each with its keys. */
export type Secrets = Record<string, Record<string, string>>;

export type Pod = ReturnType<typeof startPod>;

export const newAddress = () => `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;

/** Writes the pod's Secret volumes under a directory that stands for its root, and returns that. */
function mountSecrets({ volumes, containers: [{ volumeMounts }] }: Manifest, secrets: Secrets) {
  const root = scratchDirectory();
  for (const { name, secret } of volumes.filter((volume) => volume.secret)) {
    const { mountPath } = volumeMounts.find((mount) => mount.name === name);
    for (const { key, path } of secret.items) {
      root.write(`${mountPath}/${path}`, secrets[secret.secretName][key]);
    }
  }
  return root.path;
}

function environmentOf(container: Manifest, address: string, root: string, secrets: Secrets) {
  const environment: Record<string, string> = {};
  for (const { name, value, valueFrom } of container.env) {
    if (value !== undefined) {
      environment[name] = value
        .replace('/etc/hookjet/', `${root}/etc/hookjet/`)
        .replace(/\$\((\w+)\)/g, (text, other) => environment[other] ?? text);
    } else if (valueFrom.fieldRef?.fieldPath === 'status.podIP') {
      environment[name] = address;
    } else {
      const { name: secret, key, optional } = valueFrom.secretKeyRef;
      if (secrets[secret]?.[key] !== undefined) environment[name] = secrets[secret][key];
      else if (!optional) throw new Error(`The Secret ${secret} has no ${key}`);
    }
  }
  return environment;
}

/**
 * Does a kubelet's part with a plain process: the pod's command and environment, and nothing more.
 * Each pod gets a loopback address of its own, so that it can use the chart's ports. `image`
 * is the checkout whose build it runs.
 */
export function startPod(
  { spec }: Manifest,
  secrets: Secrets,
  { address = newAddress(), image = ROOT } = {},
) {
  const [container] = spec.containers;
  const [command, ...args] = [...container.command, ...container.args];
  const root = mountSecrets(spec, secrets);
  const environment = {
    PATH: process.env.PATH,
    ...environmentOf(container, address, root, secrets),
  };
  const running = launch(command, args, environment, image);

  const addressOf = (port: string) =>
    `${address}:${container.ports.find(({ name }) => name === port).containerPort}`;

  async function passes(probe: 'startupProbe' | 'livenessProbe' | 'readinessProbe') {
    const { port, path } = container[probe].httpGet;
    return (await fetch(`http://${addressOf(port)}${path}`)).ok;
  }

  async function ready() {
    try {
      await until(() => passes('startupProbe'));
      await until(() => passes('readinessProbe'));
    } catch (cause) {
      throw new Error(`${container.name} did not become ready:\n${running.output()}`, { cause });
    }
  }

  return { ...running, app: container.name as string, spec, addressOf, passes, ready };
}
