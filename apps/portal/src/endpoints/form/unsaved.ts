import type { Draft } from './draft';
import { rebase } from './rebase';

/** The edits in forms that the reader left without saving or cancelling, by endpoint. */
const unsaved = new Map<string | undefined, { readonly saved: Draft; readonly edited: Draft }>();

export function keepEdits(endpointId: string | undefined, saved: Draft, edited: Draft): void {
  unsaved.set(endpointId, { saved, edited });
}

export function dropEdits(endpointId: string | undefined): void {
  unsaved.delete(endpointId);
}

/** What is `saved` now, with the edits that were left behind on top. Undefined if there are none. */
export function withKeptEdits(endpointId: string | undefined, saved: Draft): Draft | undefined {
  const kept = unsaved.get(endpointId);
  return kept && rebase(kept.saved, kept.edited, saved);
}
