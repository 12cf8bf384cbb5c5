#!/usr/bin/env node
import { Command } from 'commander';
import { harmlessLines } from '@hookjet/text';
import { addApplyCommand } from './commands/apply';
import { addAuditCommand } from './commands/audit';
import { addDeliveryCommands } from './commands/deliveries';
import { addEndpointCommands } from './commands/endpoints';
import { addEventCommands } from './commands/events';
import { addFindCommands } from './commands/find';
import { addImportCommand } from './commands/import';
import { addIncidentCommands } from './commands/incidents';
import { addJobCommands } from './commands/jobs';
import { addKeyCommands } from './commands/keys';
import { addListenCommand } from './commands/listen';
import { addProfileCommands } from './commands/profiles';
import { addPublishCommand } from './commands/publish';
import { addRefusalCommands } from './commands/refusals';
import { addRunCommands } from './commands/run';
import { addSourceCommands } from './commands/sources';
import {
  addRotateSecretsKeyCommand,
  addSetAsideCommands,
  addStatusCommand,
  addSuspensionCommands,
} from './commands/operations';
import { addUsageCommand } from './commands/usage';
import { addWorkspaceCommands } from './commands/workspaces';
import { isForeseen } from './failure';
import { PACKAGE } from './package-root';

const program = new Command('hookjet').description(PACKAGE.description).version(PACKAGE.version);
program.commandsGroup('Run:');
addRunCommands(program);
program.commandsGroup('Send and receive:');
addPublishCommand(program);
addListenCommand(program);
program.commandsGroup('Manage:');
addWorkspaceCommands(program);
addKeyCommands(program);
addProfileCommands(program);
addEndpointCommands(program);
addDeliveryCommands(program);
addEventCommands(program);
addFindCommands(program);
addUsageCommand(program);
addSourceCommands(program);
addRefusalCommands(program);
addIncidentCommands(program);
addJobCommands(program);
addAuditCommand(program);
addStatusCommand(program);
addSuspensionCommands(program);
addSetAsideCommands(program);
addApplyCommand(program);
addImportCommand(program);
addRotateSecretsKeyCommand(program);

// A reader such as `head` has had enough, which is no fault. A running app goes on without it.
process.stdout.on('error', () => {
  if (!process.listenerCount('SIGTERM')) process.exit();
});

function report(error: unknown): void {
  const text = isForeseen(error) ? error.message : ((error as Error).stack ?? String(error));
  console.error(`hookjet: ${harmlessLines(text)}`);
  process.exitCode = 1;
}

// A driver may still hold a timer or a socket, so the exit is ours, once the output is written.
void program
  .parseAsync()
  .catch(report)
  .finally(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())));
