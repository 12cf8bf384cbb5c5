import { randomInt } from 'node:crypto';
import { until } from '../../../test/support';
import type { Manifest } from './chart';
import { launch } from './tools';

/** Secrets by name, each with its keys. */
export type Secrets = Record<string, Record<string, string>>;

export type Pod = ReturnType<typeof startPod>;

function environmentOf(container: Manifest, address: string, secrets: Secrets) {
  const environment: Record<string, string> = {};
  for (const { name, value, valueFrom } of container.env) {
    if (value !== undefined) {
      environment[name] = value.replace(
        /\$\((\w+)\)/g,
        (text, other) => environment[other] ?? text,
      );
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
 * Each pod gets a loopback address of its own, so that it can use the chart's ports.
 */
export function startPod({ spec }: Manifest, secrets: Secrets) {
  const [container] = spec.containers;
  const address = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
  const [command, ...args] = [...container.command, ...container.args];
  const environment = { PATH: process.env.PATH, ...environmentOf(container, address, secrets) };
  const running = launch(command, args, environment);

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
