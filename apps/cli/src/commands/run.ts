import { type Command, Option } from 'commander';
import { SettingsModule } from '@hookjet/settings';
import type { MigrateOptions } from '../run/maintenance';
import { duration } from './options';

const APPS = [
  [
    'worker',
    'run a worker alone: it writes the delivery log, and runs retention, notices and recoveries',
  ],
  ['fanout', 'run the fan-out app, which matches events to endpoints'],
  ['delivery', 'run the delivery app, which signs, sends and retries'],
] as const;

/** The commands that run Hookjet itself. Each loads Nest only when it is chosen. */
export function addRunCommands(program: Command): void {
  program
    .command('up')
    .description('run every app, with a private NATS and Postgres unless their URLs are set')
    .option('--demo', 'also make a demo workspace, send it an event and say what to try next')
    .action(async ({ demo }: { demo?: boolean }) => {
      if (demo) await (await import('../demo/demo.js')).upWithDemo();
      else await (await import('../run/up.js')).up(await SettingsModule.load());
    });

  program
    .command('api')
    .description('run the API app (ingest, management and the portal), and a worker')
    .option('--no-worker', 'leave the background work to `hookjet worker`')
    .action(async ({ worker }: { worker: boolean }) => {
      const { serve } = await import('../run/serve.js');
      await (worker ? serve('api', 'worker') : serve('api'));
    });

  for (const [role, description] of APPS) {
    program
      .command(role)
      .description(description)
      .action(async () => (await import('../run/serve.js')).serve(role));
  }

  program
    .command('relay')
    .description('publish the rows of hookjet_outbox, in the database at HOOKJET_OUTBOX_URL')
    .option('--print-schema', 'only print the SQL that creates the table')
    .action(async ({ printSchema }: { printSchema?: boolean }) => {
      if (printSchema) process.stdout.write((await import('../relay/schema.js')).SCHEMA);
      else await (await import('../relay/run-relay.js')).runRelay();
    });

  program
    .command('migrate')
    .description('bring the schema and the streams up to date; safe to run twice or at once')
    .option(
      '--wait <duration>',
      'keep trying this long while a server is away or an app of the first release runs',
      duration,
    )
    .option('--check', 'only check the settings and both servers, and change nothing')
    .addOption(
      new Option(
        '--adopt-streams',
        "take over another database's streams, or another namespace, and discard the work",
      ).conflicts('check'),
    )
    .action(async (options: MigrateOptions) =>
      (await import('../run/maintenance.js')).migrateNow(options),
    );

  program
    .command('rebuild-log')
    .description(
      'rebuild the delivery log from the streams; keeps what they lack, and sends nothing',
    )
    .action(async () => (await import('../run/maintenance.js')).rebuildLogNow());

  program
    .command('backup')
    .description('copy a running installation into a new or empty directory')
    .argument('<dir>')
    .action(async (path: string) => (await import('../backup/backup.js')).backUp(path));

  program
    .command('restore')
    .description('fill an empty installation, whose apps are stopped, from a backup')
    .argument('<dir>')
    .action(async (path: string) => (await import('../backup/restore.js')).restore(path));
}
