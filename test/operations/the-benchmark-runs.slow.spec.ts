import { spawnSync } from 'node:child_process';
import { PROJECT_ROOT } from '../support/command';
import { fastStartArgs } from '../support/fast-starts';

const WORKLOADS = [
  'client',
  'grpc',
  'nats',
  'source',
  'relay',
  'many-endpoints',
  'disk',
  'backlog',
  'apply',
];

function bench(...flags: string[]) {
  const options = { cwd: PROJECT_ROOT, encoding: 'utf8' } as const;
  const quickStarts = [
    ...fastStartArgs().map((arg) => `--node-arg=${arg}`),
    ...['--env', `TEST_MODULE_CACHE=${process.env.TEST_MODULE_CACHE}`],
    ...['--env', 'HOOKJET_THREADS=1'],
  ];
  return spawnSync(process.execPath, ['bench/main.mjs', ...quickStarts, ...flags], options);
}

// Only that it runs: no figure is judged here. The baseline is left out, since it needs Redis.
it('gives figures for each way of reaching Hookjet and its stores', () => {
  const { stdout, stderr, status } = bench(
    ...['--json', '--systems', 'hookjet', '--runs', '1', '--scale', '0.002'],
    ...['--workloads', WORKLOADS.join()],
  );
  expect(stderr).not.toContain('FAILED');
  expect(status).toBe(0);

  const { workloads } = JSON.parse(stdout);
  expect(workloads.map(({ name }) => name)).toEqual(WORKLOADS);
  for (const { figures } of workloads) expect(figures).not.toEqual([]);
  const measures = workloads.flatMap(({ figures }) => figures.map(({ measure }) => measure));
  expect(measures).toEqual(expect.arrayContaining(['source / batches', 'busy p50', 'sparse p50']));
});

it('accounts for the quiet workspaces and the aggressor in the rows of fairness', () => {
  const { stdout, stderr, status } = bench(
    ...['--json', '--systems', 'hookjet', '--runs', '1', '--scale', '0.002'],
    ...['--workloads', 'fairness', '--rows', 'filters,management'],
  );
  expect(stderr).not.toContain('FAILED');
  expect(status).toBe(0);

  const [{ runs, figures }] = JSON.parse(stdout).workloads;
  expect(Object.keys(runs)).toEqual(['filters, hookjet', 'management, hookjet']);
  const [[filters], [management]] = Object.values<Record<string, number>[]>(runs);
  for (const run of [filters, management]) expect(run.quiet_events).toBeGreaterThanOrEqual(100);
  expect(filters.aggressor_events).toBeGreaterThan(0);
  expect(management.calls_served).toBeGreaterThan(0);
  expect(figures.map(({ measure }) => measure)).toContain('filters, hookjet: leases lost');
});

it('compares two builds, with the spread and the CPU a delivery', () => {
  const { stdout, stderr, status } = bench(
    ...['--json', '--systems', 'hookjet', '--runs', '1', '--scale', '0.002'],
    ...['--workloads', 'batch', '--against', PROJECT_ROOT],
  );
  expect(stderr).not.toContain('FAILED');
  expect(status).toBe(0);

  const [{ figures }] = JSON.parse(stdout).workloads;
  for (const measure of ['hookjet / other build', 'hookjet: CPU a delivery']) {
    expect(figures).toContainEqual(
      expect.objectContaining({ measure, min: expect.any(Number), max: expect.any(Number) }),
    );
  }
});

it('refuses to compare with a checkout that is not built', () => {
  const { stderr, status } = bench('--against', 'docs');
  expect(stderr).toContain('Run `npm install` there first');
  expect(status).toBe(1);
});
