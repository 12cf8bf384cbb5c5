import { spawnSync } from 'node:child_process';
import { PROJECT_ROOT } from '../support/command';

const WORKLOADS = ['batch', 'grpc', 'nats', 'many-endpoints', 'disk', 'backlog'];

function bench(...flags: string[]) {
  const options = { cwd: PROJECT_ROOT, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, ['bench/main.mjs', ...flags], options);
}

// Only that it runs: no figure is judged here. The baseline is left out, since it needs Redis.
it('gives figures for each way of reaching Hookjet and its stores', () => {
  const { stdout, stderr, status } = bench(
    ...['--json', '--systems', 'hookjet', '--runs', '1', '--scale', '0.002'],
    ...['--workloads', WORKLOADS.join(), '--against', PROJECT_ROOT],
  );
  expect(stderr).not.toContain('FAILED');
  expect(status).toBe(0);

  const { workloads } = JSON.parse(stdout);
  expect(workloads.map(({ name }) => name)).toEqual(WORKLOADS);
  for (const { figures } of workloads) expect(figures).not.toEqual([]);
  expect(workloads[0].figures.map(({ measure }) => measure)).toContain('hookjet / other build');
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

it('measures a source and the relay', () => {
  const { stdout, stderr, status } = bench(
    ...['--json', '--systems', 'hookjet', '--runs', '1', '--scale', '0.002'],
    ...['--workloads', 'source,relay'],
  );
  expect(stderr).not.toContain('FAILED');
  expect(status).toBe(0);

  const measures = JSON.parse(stdout).workloads.flatMap(({ figures }) =>
    figures.map(({ measure }) => measure),
  );
  expect(measures).toEqual(expect.arrayContaining(['source / batches', 'busy p50', 'sparse p50']));
});

it('refuses to compare with a checkout that is not built', () => {
  const { stderr, status } = bench('--against', 'docs');
  expect(stderr).toContain('Run `npm install` there first');
  expect(status).toBe(1);
});
