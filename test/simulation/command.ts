import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** `npm run simulate`. It has a process of its own, where a bug can be planted before the core loads. */
export function runSimulation(...flags: string[]): { status: number; output: string } {
  const args = ['-r', '@swc-node/register', join(__dirname, 'main.ts'), ...flags];
  const options = { cwd: join(__dirname, '../..'), encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  return { status, output: stdout + stderr };
}
