import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const OUR_FILES = ['/keys.json*', '/running.json*', '/lock', '/nats/', '/postgres/'];

/** Whether the data shares its directory with someone's project, which must stay in git's sight. */
function holdsAProject(directory: string): boolean {
  const isAroundUs = !/^\.\.(\/|$)/.test(relative(directory, process.cwd()));
  return isAroundUs || existsSync(join(directory, '.git'));
}

/** Keeps `git add .` from taking a data directory's keys and payloads, wherever it lies. */
export function hideFromGit(directory: string): void {
  const file = join(directory, '.gitignore');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const present = new Set(text.split('\n').map((line) => line.trim()));
  const missing = (holdsAProject(directory) ? OUR_FILES : ['*']).filter((it) => !present.has(it));
  if (missing.length === 0) return;
  const lineEnd = text === '' || text.endsWith('\n') ? '' : '\n';
  appendFileSync(file, `${lineEnd}# Hookjet's keys and data.\n${missing.join('\n')}\n`);
}
