import { Option, type Command } from 'commander';
import type { ListenOptions } from '../listen/listen';
import { clientCommand } from './client-command';
import { duration, httpUrl, names, repeated, wholeNumber } from './options';

export function addListenCommand(program: Command): void {
  clientCommand(
    program,
    'listen',
    'receive webhooks on loopback: answer challenges, verify and print',
  )
    .option('--port <port>', '0 picks a free one', wholeNumber(0, 65_535), 8480)
    .option('--secret <secret>', 'verify with this secret or public key; may be repeated', repeated)
    .option('--profile <profile>', 'the contract that signs the requests', 'standard')
    .addOption(
      new Option(
        '--workspace <workspace>',
        'be an endpoint of this workspace until stopped',
      ).conflicts(['secret', 'profile']),
    )
    .option('--events <types>', 'with --workspace: comma-separated types to subscribe to', names)
    .option('--forward <url>', 'pass each request on to this URL, and its answer back', httpUrl)
    .option('--fail [n]', 'fail the first n requests, or all', wholeNumber(1))
    .option('--status <status>', 'the status that --fail answers', wholeNumber(300, 599), 500)
    .option('--delay <duration>', 'wait this long before answering', duration)
    .option('--headers', 'print the headers too')
    .action(async (options: ListenOptions) => {
      const { Listener } = await import('../listen/listen.js');
      await new Listener(options).run();
    });
}
