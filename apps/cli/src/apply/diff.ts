import type { Schemas } from '@hookjet/client';
import { say } from '../terminal/output';

export type Difference = Schemas['Difference'];

const SIGNS = { create: '+', update: '~', deactivate: '-' };
const DONE = { create: 'created', update: 'changed', deactivate: 'deactivated' };
const TO_DO = { create: 'to create', update: 'to change', deactivate: 'to deactivate' };

/** Text is in quotes, so that 7 differs from "7" and a space shows. A profile's objects come as JSON. */
function shown(value: unknown, kind: Difference['kind']): string {
  if (value === null) return 'none';
  const isJson = kind === 'profile' && typeof value === 'string' && /^(…|\{"|\[[{"])/.test(value);
  return isJson ? value : JSON.stringify(value);
}

export function printDifference({ kind, id, workspace, action, changes }: Difference): void {
  const title = `${SIGNS[action]} ${kind} ${id}${workspace === undefined ? '' : ` in ${workspace}`}`;
  if (action === 'deactivate') return say(`${title} (deactivated)`);
  const lines = changes.map(
    ({ field, from, to, shortened }) =>
      `${field}: ${action === 'create' ? '' : `${shown(from, kind)} → `}${shown(to, kind)}${shortened ? ' (only where they differ)' : ''}`,
  );
  // There may be thousands of users, so each has one line.
  if (kind === 'user') return say(lines.length > 0 ? `${title}: ${lines.join(', ')}` : title);
  say(title);
  for (const line of lines) say(`    ${line}`);
}

/** Such as "2 workspaces and 20 users created; 1 profile changed". */
export function summaryOf(differences: readonly Difference[], isDryRun: boolean): string {
  const parts = Object.entries(isDryRun ? TO_DO : DONE).flatMap(([action, verb]) => {
    const counts = new Map<string, number>();
    for (const each of differences)
      if (each.action === action) counts.set(each.kind, (counts.get(each.kind) ?? 0) + 1);
    const things = [...counts].map(([kind, count]) => `${count} ${kind}${count === 1 ? '' : 's'}`);
    return things.length > 0 ? `${new Intl.ListFormat('en-GB').format(things)} ${verb}` : [];
  });
  return parts.join('; ') || 'Nothing to change';
}
