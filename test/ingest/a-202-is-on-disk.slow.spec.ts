import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDatabase, sharedHookjet, startApp, temporaryDirectory, until } from '../support';

const CALLS = 'trace=write,writev,pwrite64,fsync,fdatasync';

/** The line at which a call returns. strace splits one that another thread's call interrupts. */
function endOf(lines: string[], start: number): number {
  const [thread] = lines[start].split(' ');
  return lines.findIndex(
    (line, index) => index >= start && line.startsWith(`${thread} `) && / = \d+$/.test(line),
  );
}

it('the system calls of hookjet up show the event written, flushed, and only then accepted', async () => {
  const trace = join(temporaryDirectory(), 'trace');
  const env = {
    HOOKJET_DATABASE_URL: await createDatabase(sharedHookjet().databaseUrl),
    HOOKJET_OPERATOR_KEY: sharedHookjet().operatorKey,
    HOOKJET_PARTITIONS: '1',
  };
  const under = ['strace', '-D', '-f', '-y', '-s', '2000', '-e', CALLS, '-o', trace];
  const up = await startApp('up', env, { under });
  const workspace = await up.api.createWorkspace();
  await workspace.publish({ data: { text: 'outlives a power cut' } });
  await until(() => readFileSync(trace, 'utf8').includes('HTTP/1.1 202'));
  await up.stop();

  const lines = readFileSync(trace, 'utf8').split('\n');
  const find = (pattern: RegExp, after = -1) =>
    lines.findIndex((line, index) => index > after && pattern.test(line));
  const written = find(/write\w*\(\d+<[^>]*EVENTS_0\/msgs\/1\.blk>.*outlives a power cut/);
  const flushed = find(/ f(data)?sync\(\d+<[^>]*EVENTS_0\/msgs\/1\.blk>/, written);
  expect(written).toBeGreaterThan(0);
  expect(flushed).toBeGreaterThan(written);
  expect(find(/HTTP\/1\.1 202/)).toBeGreaterThan(endOf(lines, flushed));
  expect(lines[endOf(lines, flushed)]).toMatch(/ = 0$/);
});
