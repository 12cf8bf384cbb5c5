import { type Draft, isSame } from './draft';
import { describeChanges, rebase } from './rebase';

/** The edits in forms that have been neither saved nor cancelled, by endpoint. */
const unsaved = new Map<string | undefined, { readonly saved: Draft; readonly edited: Draft }>();

export function keepEdits(endpointId: string | undefined, saved: Draft, edited: Draft): void {
  unsaved.set(endpointId, { saved, edited });
}

/** With `sent`, only if the reader has typed nothing since. */
export function dropEdits(endpointId: string | undefined, sent?: Draft): void {
  if (!sent || isSame(unsaved.get(endpointId)?.edited, sent)) unsaved.delete(endpointId);
}

export interface Resumed {
  /** What is saved now, with the edits on top. */
  readonly draft: Draft;
  /** What has been changed since the edits were made. */
  readonly theirs: readonly string[];
}

export function resumeEdits(endpointId: string | undefined, saved: Draft): Resumed | undefined {
  const kept = unsaved.get(endpointId);
  if (!kept) return undefined;
  const versions = [kept.saved, kept.edited, saved] as const;
  return { draft: rebase(...versions), theirs: describeChanges(...versions) };
}
