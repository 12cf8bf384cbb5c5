// Changes are kept outside the components that start them, since the reader can leave a page or
// close a dialog before the answer comes.
import { createStore } from '@mantine/store';
import { toast, toastError } from '../ui/toast';
import type { ApiError } from './api-error';
import { refresh } from './query-client';
import type { RequestParts } from './request';
import { carryOut, newKey, type Outcome, type Submission } from './submission';

/** As in "The secret was rotated", and "was not rotated". */
export interface ChangeWords {
  readonly subject: string;
  readonly verb: string;
}

export interface ChangeKind extends ChangeWords {
  readonly route: Submission['route'];
  readonly announce?: (answer: unknown, isShown: boolean) => void;
}

/** A component that is still on the screen. */
export interface Follower {
  readonly onDone?: (answer: unknown) => void;
  readonly onRefused?: (error: ApiError) => boolean;
}

type Progress =
  Exclude<Outcome, { kind: 'done' }> | { readonly kind: 'sending' | 'repeating' | 'refreshing' };

export interface OpenChange {
  readonly of: ChangeKind;
  readonly submission: Submission;
  readonly progress: Progress;
}

/** By target: what is changed, and how. A target has one open change at a time. */
export const openChanges = createStore<Readonly<Record<string, OpenChange>>>({});
/** The targets that have a notice of their own on the screen. */
export const shownChanges = createStore<Readonly<Record<string, boolean>>>({});
export const followers = new Map<string, Follower>();

export const isAwaitingAnswer = (change: OpenChange | undefined): boolean =>
  change?.progress.kind === 'sending' || change?.progress.kind === 'repeating';

export const isUnderWay = (change: OpenChange | undefined): boolean =>
  isAwaitingAnswer(change) || change?.progress.kind === 'refreshing';

export function forget(target: string): void {
  const others = Object.entries(openChanges.getState()).filter(([each]) => each !== target);
  openChanges.setState(Object.fromEntries(others));
}

/** Tells the reader. What it gives back stays on the screen until they deal with it. */
function report(target: string, of: ChangeKind, outcome: Outcome): Progress | undefined {
  const follower = followers.get(target);
  const isShown = shownChanges.getState()[target] ?? false;
  if (outcome.kind === 'done' || outcome.kind === 'done-earlier') {
    if (of.announce) of.announce(outcome.answer, isShown);
    else toast(`${of.subject} was ${of.verb}.`);
  }
  if (outcome.kind === 'done') return void follower?.onDone?.(outcome.answer);
  if (outcome.kind !== 'refused') return outcome;
  if (follower?.onRefused?.(outcome.error)) return undefined;
  if (isShown) return outcome;
  toastError({ message: `${of.subject} was not ${of.verb}. ${outcome.error.message}` });
  return undefined;
}

async function run(target: string, of: ChangeKind, submission: Submission): Promise<void> {
  const note = (progress: Progress): void =>
    openChanges.setState((all) => ({ ...all, [target]: { of, submission, progress } }));
  note({ kind: 'sending' });
  const outcome = await carryOut(submission, () => note({ kind: 'repeating' }));
  const left = report(target, of, outcome);
  const refreshed = refresh();
  if (left) return note(left);
  if (outcome.kind === 'done') {
    // Until then the page still offers what has just been done.
    note({ kind: 'refreshing' });
    await refreshed;
  }
  if (openChanges.getState()[target]?.submission === submission) forget(target);
}

/** While an earlier try's outcome is unknown, this one goes under the same key. */
export function submit(target: string, of: ChangeKind, parts: RequestParts): void {
  const open = openChanges.getState()[target];
  if (isAwaitingAnswer(open)) return;
  const doubted = open?.progress.kind === 'unknown' ? open.submission : undefined;
  const unanswered = doubted ? [...new Set([doubted.parts, ...doubted.unanswered])] : [];
  void run(target, of, { route: of.route, parts, key: doubted?.key ?? newKey(), unanswered });
}
