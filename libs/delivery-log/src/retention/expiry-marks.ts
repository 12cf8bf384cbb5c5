import { CUTOFFS, EVENT_EXPIRED } from './cutoffs';

// A workspace's highest mark is the latest cutoff that has taken events of its out of the log. Unlike
// its retention, that never moves back. Marks are only added, so that their writers wait for nobody.

/** For the workspaces `c`, each with its cutoffs, that pass the test. */
export const markExpiry = (from: string, test: string): string => `
  insert into expiry_marks (workspace_uid, cutoff)
  select c.uid, c.ended_before from ${from} c where ${test}`;

/** Before a segment's table of events is dropped. It takes the parameters of `CUTOFFS`. */
export const markExpiryOfTable = (events: string): string => `
  with ${CUTOFFS} ${markExpiry(
    '(select w.uid, cutoffs.* from workspaces w join cutoffs using (profile))',
    `exists (select from ${events} e where e.workspace_uid = c.uid and ${EVENT_EXPIRED} offset 0)`,
  )}`;

export const DELETE_LOWER_MARKS = `
  delete from expiry_marks m where exists (
    select from expiry_marks higher
    where higher.workspace_uid = m.workspace_uid and higher.cutoff > m.cutoff)`;
