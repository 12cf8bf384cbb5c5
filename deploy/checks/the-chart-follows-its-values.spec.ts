import ipaddr from 'ipaddr.js';
import { everythingOn, ofKind, podsOf, readYaml, render, CHART } from './support/chart';

const manifests = render(everythingOn);
const podOf = (app: string, from = manifests) =>
  podsOf(from).find(({ metadata }) => metadata.name === `hookjet-${app}`).spec;
const variablesOf = (app: string) =>
  Object.fromEntries(podOf(app).containers[0].env.map(({ name, value }) => [name, value]));

test.each([
  [{ api: { replica: 3 } }, /replica/],
  [{ nats: { streamReplicas: 0 } }, /streamReplicas/],
  [{ settings: { HOOKJET_SECRETS_KEY: 'in the clear' } }, /HOOKJET_SECRETS_KEY/],
  [{ ingress: { http: { enabled: true } } }, /host/],
  [{ keda: { enabled: true } }, /prometheusUrl/],
  [{ delivery: { autoscaling: { enabled: true, maxReplicas: 17 } } }, /above nats.partitions/],
])('%j is refused by name', (values, fault) => {
  expect(() => render(values)).toThrow(fault);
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

test("an app's pod values add to the shared ones, for that app alone", () => {
  expect(variablesOf('delivery')).toMatchObject({
    TZ: 'UTC',
    OTEL_TRACES_SAMPLER: expect.any(String),
  });
  expect(podOf('delivery').nodeSelector).toEqual({ pool: 'egress' });
  expect(podOf('fanout').nodeSelector).toBeUndefined();
});

test.each([
  ['10.96.0.1', false],
  ['172.20.1.1', false],
  ['192.168.1.1', false],
  ['100.64.1.1', false],
  ['169.254.1.1', false],
  ['fd00::1', false],
  ['203.0.113.9', false],
  ['2001:db8::9', false],
  ['198.51.100.9', true],
  ['3fff::9', true],
])('the policy for customer traffic covers %s: %s', (text, allowed) => {
  const address = ipaddr.parse(text);
  const within = (cidr: string) => {
    const range = ipaddr.parseCIDR(cidr);
    return range[0].kind() === address.kind() && address.match(range);
  };
  const policy = manifests.find(({ metadata }) => metadata.name === 'hookjet-customers');
  const blocks = policy.spec.egress[0].to.map(({ ipBlock }) => ipBlock);
  expect(blocks.some(({ cidr, except }) => within(cidr) && !except.some(within))).toBe(allowed);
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
