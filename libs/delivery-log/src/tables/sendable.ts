/** In SQL: the table lists this event. */
export const isListedIn = (
  table: 'erased_events' | 'withdrawn_events',
  workspace: string,
  acceptance: string,
): string => `exists (
  select from ${table} listed
  where listed.workspace_uid = ${workspace} and listed.acceptance = ${acceptance} offset 0)`;

/** In SQL: the event is neither erased nor withdrawn. Give each column with its table. */
export const isSendable = (workspace: string, acceptance: string): string =>
  `(not ${isListedIn('erased_events', workspace, acceptance)}
    and not ${isListedIn('withdrawn_events', workspace, acceptance)})`;
