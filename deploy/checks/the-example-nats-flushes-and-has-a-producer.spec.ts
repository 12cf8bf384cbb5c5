import { readYaml } from './support/chart';
import { expectShippedNats } from './support/shipped-nats';

test("the NATS chart's example values, merged as that chart documents", async () => {
  const { config, container } = readYaml('deploy/helm/examples/nats-values.yaml');
  const merged = { ...config.merge, jetstream: { store_dir: '/data', ...config.jetstream.merge } };
  const secrets = Object.entries<{ valueFrom?: { secretKeyRef: { key: string } } }>(container.env)
    .filter(([, { valueFrom }]) => valueFrom)
    .map(([name, { valueFrom }]) => [name, valueFrom?.secretKeyRef.key]);

  await expectShippedNats(
    JSON.stringify(merged, null, 2).replace(/"<< (.+) >>"/g, '$1'),
    Object.fromEntries(secrets),
    [
      { user: 'hookjet', pass: 'nats-token' },
      { user: 'producer', pass: 'nats-producer-password' },
    ],
  );
});
