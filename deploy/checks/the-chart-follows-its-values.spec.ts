import ipaddr from 'ipaddr.js';
import { AddressRules } from '../../libs/egress/src/address-rules';
import { everythingOn, ofKind, podsOf, readYaml, render, CHART } from './support/chart';

const manifests = render(everythingOn);
const podOf = (app: string, from = manifests) =>
  podsOf(from).find(({ metadata }) => metadata.name === `hookjet-${app}`).spec;
const variablesOf = (app: string) =>
  Object.fromEntries(podOf(app).containers[0].env.map(({ name, value }) => [name, value]));

test.each([
  [{ api: { replica: 3 } }, /replica/],
  [{ worker: { replicas: 'two' } }, /replicas/],
  [{ nats: { streamReplicas: 0 } }, /streamReplicas/],
  [{ settings: { HOOKJET_SECRETS_KEY: 'in the clear' } }, /HOOKJET_SECRETS_KEY/],
  [{ settings: { HOOKJET_OUTBOX_URL: 'postgres://in:the@clear' } }, /HOOKJET_OUTBOX_URL/],
  [{ relay: { enabled: true }, networkPolicy: { enabled: true } }, /networkPolicy.outbox.to/],
  [{ ingress: { http: { enabled: true } } }, /host/],
  [{ keda: { enabled: true } }, /prometheusUrl/],
  [{ keda: { ...everythingOn.keda, authModes: [] } }, /needs keda.authModes/],
  [{ keda: { ...everythingOn.keda, authModes: ['token'] } }, /authModes/],
  [{ keda: { ...everythingOn.keda, authenticationRef: '' } }, /needs keda.authenticationRef/],
  [{ delivery: { autoscaling: { enabled: true, maxReplicas: 17 } } }, /above nats.partitions/],
])('%j is refused by name', (values, fault) => {
  expect(() => render(values)).toThrow(fault);
});

test('the length of history reaches the pods', () => {
  const [{ env }] = podOf('api', render({ nats: { history: '7d' } })).containers;
  expect(env).toContainEqual({ name: 'HOOKJET_HISTORY', value: '7d' });
});

test('the grace period outlasts the wait and the drain', () => {
  const pod = podOf('api', render({ stopTimeoutSeconds: 120 }));
  const [{ lifecycle, env }] = pod.containers;
  expect(env).toContainEqual({ name: 'HOOKJET_STOP_TIMEOUT', value: '120s' });
  expect(pod.terminationGracePeriodSeconds).toBeGreaterThan(lifecycle.preStop.sleep.seconds + 120);
});

test('large numbers stay whole, and only the API has the operator key', () => {
  expect(variablesOf('api')).toHaveProperty('HOOKJET_MAX_EVENT_BYTES', '2000000');
  expect(variablesOf('api')).toHaveProperty('HOOKJET_OPERATOR_KEY');
  expect(variablesOf('delivery')).not.toHaveProperty('HOOKJET_OPERATOR_KEY');
});

test('the API hosts the worker, unless that has pods of its own', () => {
  const hosting = render();
  const namesIn = (from: typeof manifests) =>
    from.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  const mail = expect.objectContaining({ name: 'HOOKJET_SMTP_URL' });
  expect(namesIn(hosting).join()).not.toContain('worker');
  expect(podOf('api', hosting).containers[0]).toMatchObject({
    args: ['api'],
    env: expect.arrayContaining([mail]),
  });

  expect(podOf('api').containers[0].args).toEqual(['api', '--no-worker']);
  expect(podOf('worker').containers[0]).toMatchObject({
    args: ['worker'],
    env: expect.arrayContaining([mail]),
  });
  expect(variablesOf('api')).not.toHaveProperty('HOOKJET_SMTP_URL');
  expect(namesIn(manifests)).toContain('PodDisruptionBudget hookjet-worker');
});

test('the namespace reaches every pod that uses NATS', () => {
  for (const app of ['migrate', 'api', 'worker', 'fanout', 'delivery'])
    expect(variablesOf(app)).toHaveProperty('HOOKJET_NAMESPACE', 'staging');
});

describe('the relay', () => {
  const secretsOf = ({ containers: [{ env }], volumes }: ReturnType<typeof podOf>) => [
    ...env.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef?.key ?? []),
    ...volumes.flatMap(({ secret }) => secret?.secretName ?? []),
  ];

  it('is off by default', () => {
    expect(JSON.stringify(render({ networkPolicy: { enabled: true } }))).not.toMatch(/relay/i);
  });

  it("has its own secrets, and shares none with the apps but the authorities'", () => {
    const own = ['relay-key', 'outbox-url', 'outbox-ca'];
    expect(secretsOf(podOf('relay')).sort()).toEqual([...own, 'private-ca'].sort());
    expect(secretsOf(podOf('api')).filter((name) => own.includes(name))).toEqual([]);
  });

  it("is let through to the API's Service and to its database", () => {
    expect(variablesOf('relay')).toHaveProperty('HOOKJET_URL', 'http://hookjet-http:8470');
    const policy = (name: string) =>
      ofKind(manifests, 'NetworkPolicy').find(({ metadata }) => metadata.name === name).spec;
    const podsNamed = (app: string) => {
      const matchLabels = expect.objectContaining({ 'app.kubernetes.io/component': app });
      return [{ podSelector: { matchLabels } }];
    };
    const ports = [{ port: 'http' }];
    expect(policy('hookjet').ingress).toContainEqual({ from: podsNamed('relay'), ports });
    expect(policy('hookjet-relay').egress).toEqual([
      { to: podsNamed('api'), ports },
      { to: everythingOn.networkPolicy.outbox.to, ports: [{ port: 5432 }] },
    ]);
  });
});

test("an app's pod values add to the shared ones, for that app alone", () => {
  expect(variablesOf('delivery')).toMatchObject({
    TZ: 'UTC',
    OTEL_TRACES_SAMPLER: expect.any(String),
  });
  expect(podOf('delivery').nodeSelector).toEqual({ pool: 'egress' });
  expect(podOf('fanout').nodeSelector).toBeUndefined();
});

test.each([
  [['tls', 'bearer'], 'tls,bearer'],
  [['podIdentity'], undefined],
])('KEDA is told to log in to Prometheus by %j', (authModes, expected) => {
  const values = { ...everythingOn, keda: { ...everythingOn.keda, authModes } };
  const [{ spec }] = ofKind(render(values), 'ScaledObject');
  const trigger = spec.triggers.find(({ type }) => type === 'prometheus');
  expect(trigger.authenticationRef).toEqual({ name: 'prometheus' });
  expect(trigger.metadata.authModes).toBe(expected);
});

describe('the policy for customer traffic', () => {
  type Range = ReturnType<typeof ipaddr.parseCIDR>;
  const blocksOf = (from: typeof manifests): { cidr: string; except: string[] }[] =>
    from
      .find(({ metadata }) => metadata.name === 'hookjet-customers')
      .spec.egress[0].to.map(({ ipBlock }) => ipBlock);

  function covers(blocks: ReturnType<typeof blocksOf>, text: string): boolean {
    const address = ipaddr.parse(text);
    const within = (cidr: string) => {
      const range = ipaddr.parseCIDR(cidr);
      return range[0].kind() === address.kind() && address.match(range);
    };
    return blocks.some(({ cidr, except }) => within(cidr) && !except.some(within));
  }

  /** A range's first and last address, and their neighbours outside it. */
  function edgesOf([start, prefix]: Range): string[] {
    const bytes = Buffer.from(start.toByteArray());
    const bits = bytes.length * 8;
    const first = BigInt(`0x${bytes.toString('hex')}`);
    const next = first + (1n << BigInt(bits - prefix));
    return [first - 1n, first, next - 1n, next].map((number) => {
      const hex = BigInt.asUintN(bits, number)
        .toString(16)
        .padStart(bits / 4, '0');
      return ipaddr.fromByteArray([...Buffer.from(hex, 'hex')]).toString();
    });
  }

  it('agrees with the address guard at the edge of every range that either knows', () => {
    const blocks = blocksOf(render({ networkPolicy: { enabled: true } }));
    const special = [ipaddr.IPv4, ipaddr.IPv6]
      .flatMap(({ prototype }) => Object.values(Reflect.get(prototype, 'SpecialRanges')))
      .flatMap((entry: Range[]) => (Array.isArray(entry[0]) ? entry : [entry])) as Range[];
    const listed = blocks.flatMap(({ cidr, except }) => [cidr, ...except]);
    const edges = [...special, ...listed.map((cidr) => ipaddr.parseCIDR(cidr))].flatMap(edgesOf);
    const throughNat64 = edges.filter((text) => !text.includes(':')).map((v4) => `64:ff9b::${v4}`);
    const guard = new AddressRules([]);
    const addresses = [...edges, ...throughNat64];
    expect(addresses.length).toBeGreaterThan(300);
    expect(addresses.filter((text) => covers(blocks, text) !== guard.permits(text))).toEqual([]);
  });

  it.each([
    ['34.118.224.9', false],
    ['64:ff9b::34.118.224.9', false],
    ['2600:1f18::9', false],
    ['34.118.240.9', true],
    ['64:ff9b::34.118.240.9', true],
  ])("leaves out the cluster's own networks: %s, %s", (text, allowed) => {
    expect(covers(blocksOf(manifests), text)).toBe(allowed);
  });
});

test('alerts are narrowed to the release, less those disabled', () => {
  const [{ spec }] = ofKind(manifests, 'PrometheusRule');
  const { rules } = spec.groups[0];
  const all = readYaml(`${CHART}/alerts.yaml`).groups[0].rules.map(({ alert }) => alert);
  expect(rules.map(({ alert }) => alert)).toEqual(
    all.filter((name) => name !== 'HookjetNoticesStuck'),
  );
  for (const { expr, annotations } of rules) {
    for (const selector of expr.match(/\{.*?\}/g))
      expect(selector).toContain('namespace="webhooks"');
    expect(annotations.runbook_url).toMatch('https://wiki.example.com/hookjet#');
  }
});

test('each dashboard becomes a ConfigMap', () => {
  const files = ofKind(manifests, 'ConfigMap').flatMap(({ data }) => Object.values<string>(data));
  expect(files.map((text) => JSON.parse(text).uid)).toEqual([
    'hookjet-diagnosis',
    'hookjet-overview',
  ]);
});
