import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hideFromGit } from './data-directory';

it("in a project's own directory, it hides only Hookjet's files and keeps the project's rules", () => {
  const cwd = mkdtempSync(join(tmpdir(), 'hookjet-test-'));
  const git = (...args: string[]): string => execFileSync('git', args, { cwd, encoding: 'utf8' });
  git('init', '--quiet', '--initial-branch=main');
  mkdirSync(join(cwd, 'nats'));
  for (const name of ['keys.json', 'nats/nats.conf', 'index.js', 'built.js']) {
    writeFileSync(join(cwd, name), '');
  }
  writeFileSync(join(cwd, '.gitignore'), 'built.js');

  hideFromGit(cwd);
  const once = readFileSync(join(cwd, '.gitignore'), 'utf8');
  hideFromGit(cwd);

  expect(git('ls-files', '--others', '--exclude-standard')).toBe('.gitignore\nindex.js\n');
  expect(readFileSync(join(cwd, '.gitignore'), 'utf8')).toBe(once);
  rmSync(cwd, { recursive: true });
});
