#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { SettingsError } from '@hookjet/settings';
import { addRunCommands } from './commands/run';
import { Failure } from './failure';
import { PACKAGE_ROOT } from './package-root';

const { version, description } = JSON.parse(
  readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'),
) as { version: string; description: string };

const program = new Command('hookjet').description(description).version(version);
addRunCommands(program);

function report(error: unknown): void {
  const foreseen = error instanceof Failure || error instanceof SettingsError;
  const text = foreseen ? error.message : ((error as Error).stack ?? String(error));
  console.error(`hookjet: ${text}`);
  process.exitCode = 1;
}

// A driver may still hold a timer or a socket, so the exit is ours, once the output is written.
void program
  .parseAsync()
  .catch(report)
  .finally(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())));
