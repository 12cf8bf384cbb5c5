import type { Command } from 'commander';
import {
  api,
  clientCommand,
  listCommand,
  printList,
  report,
  type ListOptions,
  type Output,
} from './client-command';

export function addSetAsideCommands(program: Command): void {
  const setAside = program.command('set-aside').description('messages that could not be processed');

  listCommand(setAside, 'list', 'list them, newest first').action((options: ListOptions) =>
    printList('GET /v1/set-aside', {}, options, {
      TIME: 'set_aside_at',
      STREAM: 'stream',
      SEQUENCE: 'sequence',
      REASON: 'reason',
    }),
  );

  clientCommand(setAside, 'retry', 'read them all again').action(async (options: Output) => {
    const counts = await api().send('POST /v1/set-aside/retry', {});
    report(counts, options, `Retried ${counts.retried}; ${counts.left} still cannot be read`);
  });
}
