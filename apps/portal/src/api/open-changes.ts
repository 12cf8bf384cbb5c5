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

export interface ChangeKind extends ChangeWords, Pick<Submission, 'route' | 'recheck'> {
  /** What is changed, and how. */
  readonly target: string;
  readonly onMade?: () => void;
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

/**
 * A change's place is its target, which has one at a time. A doubt that the reader has left behind
 * moves to a place of its own, so that what they do there next is not taken for it.
 */
export const openChanges = createStore<Readonly<Record<string, OpenChange>>>({});
/** The targets that have a notice of their own on the screen. */
export const shownChanges = createStore<Readonly<Record<string, boolean>>>({});
export const followers = new Map<string, Follower>();

export const isAwaitingAnswer = (change: OpenChange | undefined): boolean =>
  change?.progress.kind === 'sending' || change?.progress.kind === 'repeating';

export const isUnderWay = (change: OpenChange | undefined): boolean =>
  isAwaitingAnswer(change) || change?.progress.kind === 'refreshing';

export const isInDoubt = (change: OpenChange | undefined): boolean =>
  change?.progress.kind === 'unknown';

function put(place: string, change: OpenChange): void {
  openChanges.setState((all) => ({ ...all, [place]: change }));
}

export function forget(place: string): void {
  const others = Object.entries(openChanges.getState()).filter(([each]) => each !== place);
  openChanges.setState(Object.fromEntries(others));
}

/** The reader has left a change's dialog or form. What they have seen goes with it, but not a doubt. */
export function leave(place: string): void {
  const change = openChanges.getState()[place];
  if (!change || isUnderWay(change)) return;
  forget(place);
  if (isInDoubt(change)) put(change.submission.key, change);
}

/** Tells the reader. What it gives back stays on the screen until they deal with it. */
function report(
  place: string,
  of: ChangeKind,
  submission: Submission,
  outcome: Outcome,
): Progress | undefined {
  const isShown = shownChanges.getState()[place] ?? false;
  if (outcome.kind === 'done') {
    const when = outcome.wasEarlier && submission.isDoubted ? ' when you first tried' : '';
    of.onMade?.();
    if (of.announce) of.announce(outcome.answer, isShown);
    else toast(`${of.subject} was ${of.verb}${when}.`);
    return void followers.get(of.target)?.onDone?.(outcome.answer);
  }
  if (outcome.kind !== 'refused') return outcome;
  if (followers.get(place)?.onRefused?.(outcome.error)) return undefined;
  if (isShown) return outcome;
  toastError({ message: `${of.subject} was not ${of.verb}. ${outcome.error.message}` });
  return undefined;
}

/** `otherwise` goes if the first has been overtaken. */
async function run(
  place: string,
  of: ChangeKind,
  submission: Submission,
  otherwise?: Submission,
): Promise<void> {
  const note = (progress: Progress): void => put(place, { of, submission, progress });
  note({ kind: 'sending' });
  const outcome = await carryOut(submission, () => note({ kind: 'repeating' }));
  if (outcome.kind === 'overtaken' && otherwise) return run(place, of, otherwise);
  const left = report(place, of, submission, outcome);
  const refreshed = refresh();
  if (left) {
    note(left);
    if (left.kind === 'unknown' && !shownChanges.getState()[place]) leave(place);
    return;
  }
  if (outcome.kind === 'done') {
    // Until then the page still offers what has just been done.
    note({ kind: 'refreshing' });
    await refreshed;
  }
  if (openChanges.getState()[place]?.submission === submission) forget(place);
}

/** Sends a change whose outcome is unknown again, as it was. */
export function tryAgain(place: string): void {
  const change = openChanges.getState()[place];
  if (change && isInDoubt(change))
    void run(place, change.of, { ...change.submission, isDoubted: true });
}

export function submit(of: ChangeKind, parts: RequestParts): void {
  const { target, route, recheck } = of;
  const all = openChanges.getState();
  if (isAwaitingAnswer(all[target])) return;
  if (isInDoubt(all[target])) return tryAgain(target);

  const fresh = { route, parts, recheck, key: newKey() };
  const isTheSame = (change: OpenChange): boolean =>
    change.of.target === target &&
    (isInDoubt(change) || isAwaitingAnswer(change)) &&
    JSON.stringify(change.submission.parts.body) === JSON.stringify(parts.body);
  const same = Object.values(all).find(isTheSame);
  if (isAwaitingAnswer(same)) return;
  const key = same?.submission.key;
  if (key) forget(key);
  // It takes the place of the same change that was left in doubt. Only an answer that can be
  // checked may stand in for its own.
  if (key && recheck) void run(target, of, { ...fresh, key, isDoubted: true }, fresh);
  else void run(target, of, fresh);
}
