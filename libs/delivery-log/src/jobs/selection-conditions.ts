import { isPattern, type Selection } from '@hookjet/policy';
import { Conditions } from '../reading/conditions';

/**
 * On `log_events e`, for all of a selection but its workspaces. It must agree with `selectorOf`, by
 * which the engine bans events.
 */
export function conditionsOf(selection: Selection, where = new Conditions()): Conditions {
  const { eventTypes, eventIds, recipient } = selection;
  where
    .add('e.acceptance <', selection.before)
    .add('e.acceptance >=', selection.from)
    .add('e.reference =', selection.reference)
    .add('e.producer_key_id =', selection.producerKeyId)
    .add('e.source =', selection.source);
  if (eventIds) where.addSql(`e.id = any(${where.bind(eventIds)})`);
  if (eventTypes) {
    const prefixes = eventTypes.filter(isPattern).map((pattern) => pattern.slice(0, -1));
    const byPrefix = prefixes.length > 0 ? `or e.type ^@ any(${where.bind(prefixes)})` : '';
    where.addSql(`(e.type = any(${where.bind(eventTypes)}) ${byPrefix})`);
  }
  if (recipient !== undefined) {
    where.addSql(`exists (select from log_recipients r
      where (r.workspace_uid, r.acceptance) = (e.workspace_uid, e.acceptance)
        and r.user_id = ${where.bind(recipient)})`);
  }
  return where;
}

/** On `workspaces w`. */
export const inWorkspaces = (where: Conditions, { workspaces }: Selection): string =>
  workspaces ? `w.uid = any(${where.bind(workspaces)})` : 'true';
