import { spawnSync } from 'node:child_process';

/** Says what it does, and ends this script if that fails. Standard output is left to npm. */
export function run(doing, file, args) {
  console.error(`${doing}...`);
  const { status } = spawnSync(file, args, { stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`That failed. To try it again, run: ${[file, ...args].join(' ')}`);
  process.exit(1);
}
