import { execSync } from 'node:child_process';
import { openFileLimit } from './open-file-limit';

test('is the limit that a child of this process inherits', () => {
  const inherited = execSync('ulimit -n', { encoding: 'utf8' }).trim();
  expect(openFileLimit()).toBe(inherited === 'unlimited' ? Infinity : Number(inherited));
});
