import type { Command } from 'commander';
import { carryOut, rehearse } from '../apply/calls';
import { type Difference, printDifference, summaryOf } from '../apply/diff';
import { Refused } from '../client/api-client';
import { note, printJson, say } from '../terminal/output';
import { api, clientCommand, type Output } from './client-command';

interface ApplyOptions extends Output {
  dryRun?: boolean;
  prune?: boolean;
  force?: boolean;
}

async function apply(path: string, options: ApplyOptions): Promise<void> {
  const { json, dryRun = false, prune = false, force = false } = options;
  const { readDeclarations } = await import('../apply/declarations.js');
  const [declarations, client, flags] = [await readDeclarations(path), api(), { prune, force }];
  const steps = await rehearse(client, declarations, flags).catch(async (error: unknown) => {
    // Whoever has to decide on --force needs the whole difference.
    if (dryRun && !json && error instanceof Refused && error.isForceable) {
      const forced = await rehearse(client, declarations, { ...flags, force: true });
      for (const { differences } of forced) differences.forEach(printDifference);
    }
    throw error;
  });
  let differences: Difference[] = [];
  try {
    for await (const step of dryRun ? steps : carryOut(client, steps, flags)) {
      differences = differences.concat(step.differences);
      if (!json) step.differences.forEach(printDifference);
    }
  } catch (error) {
    if (differences.length > 0)
      note(`It stopped with ${summaryOf(differences, false)}. Run it again to do the rest`);
    throw error;
  }
  if (json) return printJson({ dry_run: dryRun, differences });
  say(summaryOf(differences, dryRun));
  if (dryRun) say('This was a dry run: nothing was changed');
}

export function addApplyCommand(program: Command): void {
  clientCommand(
    program,
    'apply <path>',
    'make profiles, sources, workspaces and users as a JSON or YAML file, or a folder of them, has them',
  )
    .option('--dry-run', 'print the difference, but change nothing')
    .option('--prune', "deactivate the users that a listed workspace's users lack")
    .option('--force', 'go on even if that changes what endpoints receive, or shortens the log')
    .action(apply);
}
