import { type ApiServer, startApiServer } from './support/api-server';
import {
  CHART,
  everythingOn,
  type Manifest,
  NAMESPACE,
  ofKind,
  podsOf,
  readYaml,
  render,
} from './support/chart';
import { run, scratchDirectory } from './support/tools';

const CUSTOM_KINDS = ['ScaledObject', 'ServiceMonitor', 'PrometheusRule'];

let server: ApiServer;
const scratch = scratchDirectory();

beforeAll(async () => {
  server = await startApiServer();
  server.kubectl([
    'label',
    'namespace',
    NAMESPACE,
    'pod-security.kubernetes.io/enforce=restricted',
  ]);
});

function dryRun(items: Manifest[]) {
  const args = [
    'apply',
    '--dry-run=server',
    '--validate=strict',
    '--warnings-as-errors',
    '-f',
    '-',
  ];
  const output = server.kubectl(args, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return output.trim().split('\n');
}

const validate = (resource: Manifest) =>
  run('node', ['deploy/checks/support/validate-resource.mjs'], { input: JSON.stringify(resource) });

describe.each([
  ['default values', {}],
  ['the example values', readYaml('deploy/helm/examples/hookjet-values.yaml')],
  ['everything on', everythingOn],
  ['autoscaling without KEDA', { ...everythingOn, keda: { enabled: false } }],
])('with %s', (_, values) => {
  test('helm lint passes', () => {
    const file = scratch.write('values.json', JSON.stringify(values));
    expect(run('helm', ['lint', '--strict', CHART, '--values', file])).toContain(
      '0 chart(s) failed',
    );
  });

  test('the API server accepts every built-in resource', () => {
    const builtIn = render(values).filter(({ kind }) => !CUSTOM_KINDS.includes(kind));
    expect(dryRun(builtIn)).toHaveLength(builtIn.length);
  });

  test('every pod passes the restricted level', () => {
    expect(dryRun(podsOf(render(values)))).toHaveLength(values.worker?.enabled ? 6 : 4);
  });
});

test('the same server refuses a pod that may run as root', () => {
  const pods = podsOf(render({ pods: { securityContext: { runAsNonRoot: false } } }));
  expect(() => dryRun(pods)).toThrow(/violates PodSecurity "restricted/);
});

test('custom resources match their published schemas', () => {
  const resources = [
    ...ofKind(render(everythingOn), ...CUSTOM_KINDS),
    readYaml('deploy/helm/examples/postgres-cluster.yaml'),
  ];
  expect(resources.map((resource) => validate(resource).split(' ')[0]).sort()).toEqual([
    'Cluster',
    'PrometheusRule',
    'ScaledObject',
    'ScaledObject',
    'ServiceMonitor',
  ]);
  for (const resource of resources) {
    const spec = { groups: [{}] };
    expect(() => validate({ ...resource, spec })).toThrow(/required property/);
  }
});
