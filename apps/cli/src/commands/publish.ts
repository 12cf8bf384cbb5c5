import { Option, type Command } from 'commander';
import { readChunks } from '../client/files';
import { Failure } from '../failure';
import { readEntries } from '../publish/event-file';
import { Progress } from '../publish/progress';
import { printJsonLine, say } from '../terminal/output';
import { api, clientCommand, type Output } from './client-command';
import { duration } from './options';

export function addPublishCommand(program: Command): void {
  clientCommand(
    program,
    'publish <file>',
    'publish a JSON or JSON Lines file of events; - is standard input',
  )
    .addOption(
      new Option('--wait <duration>', 'keep trying this long while no event gets through')
        .argParser(duration)
        .default(30_000, '30s'),
    )
    .action(publish);
}

async function publish(file: string, { json, wait }: Output & { wait: number }): Promise<void> {
  const { Publisher } = await import('../publish/publisher.js');
  const client = api();
  const progress = new Progress(file);
  const publisher = new Publisher(client, wait, (cause) => progress.note(`Waiting: ${cause}`));
  const counts = { accepted: 0, duplicate: 0, refused: 0 };
  let lastId = '';
  try {
    for await (const entries of readEntries(readChunks(file))) {
      for await (const outcome of publisher.publish(entries)) {
        if (json) printJsonLine(outcome);
        if ('error' in outcome) {
          counts.refused++;
          if (!json) progress.note(`Line ${outcome.line}: ${outcome.error.detail}`);
        } else {
          counts[outcome.duplicate ? 'duplicate' : 'accepted']++;
          lastId = outcome.id;
        }
      }
      progress.advance(
        entries.reduce((sum, { bytes }) => sum + bytes.length + 1, 0),
        counts.accepted,
      );
    }
  } finally {
    progress.stop();
    const total = counts.accepted + counts.duplicate + counts.refused;
    const summary = Object.entries(counts)
      .map(([name, count]) => `${count} ${name}`)
      .join(', ');
    if (!json && total > 0) say(total === 1 && lastId ? `${summary}: ${lastId}` : summary);
  }
  if (counts.refused > 0) process.exitCode = 1;
  else if (lastId === '') throw new Failure(`${file} holds no events`);
}
