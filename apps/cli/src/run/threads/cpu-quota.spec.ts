import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cpuQuota } from './cpu-quota';

const VERSION_1 = '4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n';

it.each([
  ['no control groups', '', {}, Infinity],
  ['no quota', '0::/\n', { 'cpu.max': 'max 100000\n' }, Infinity],
  ['a container', '0::/\n', { 'cpu.max': '150000 100000\n' }, 1.5],
  [
    'a service in a slice with less',
    '0::/a.slice/b.service\n',
    { 'a.slice/cpu.max': '100000 100000\n', 'a.slice/b.service/cpu.max': '400000 100000\n' },
    1,
  ],
  [
    'a container under version 1',
    VERSION_1,
    { 'cpu/cpu.cfs_quota_us': '200000\n', 'cpu/cpu.cfs_period_us': '100000\n' },
    2,
  ],
  [
    'no quota under version 1',
    VERSION_1,
    { 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' },
    Infinity,
  ],
])('reads the quota of %s', (_, groups, files, cores) => {
  const root = mkdtempSync(join(tmpdir(), 'hookjet-quota-'));
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write('proc/self/cgroup', groups);
  for (const [name, text] of Object.entries(files)) write(`sys/fs/cgroup/${name}`, text);
  const quota = cpuQuota(root);
  rmSync(root, { recursive: true });
  expect(quota).toBe(cores);
});
