import { readFileSync } from 'node:fs';
import { join } from 'node:path';

function read(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8');
  } catch {
    return '';
  }
}

/** Version 2 has both numbers in one file. No quota is written `max` there, and -1 in version 1. */
function quotaIn(group: string): number {
  const text =
    read(group, 'cpu.max') ||
    `${read(group, 'cpu.cfs_quota_us')} ${read(group, 'cpu.cfs_period_us')}`;
  const [quota = 0, period = 0] = text.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/**
 * The cores' worth of time that Linux's control groups allow this process, which Node 20 leaves out
 * of `availableParallelism`. Each group above its own counts too, and a container sees only the top.
 */
export function cpuQuota(root = '/'): number {
  const quotas = read(root, 'proc/self/cgroup')
    .split('\n')
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)/.exec(line) ?? [];
      if (!path || (controllers && !controllers.split(',').includes('cpu'))) return [];
      const names = path.split('/');
      const top = join(root, 'sys/fs/cgroup', controllers ? 'cpu' : '');
      return names.map((_, depth) => quotaIn(join(top, ...names.slice(0, depth + 1))));
    });
  return Math.min(...quotas);
}
