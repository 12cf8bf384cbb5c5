import type { AnswerOf, RequestOf, Route } from '@hookjet/api-types';
import { useStore } from '@mantine/store';
import { useEffect } from 'react';
import type { ApiError } from './api-error';
import { type PathOf, useInWorkspace } from './hooks';
import {
  type ChangeKind,
  type ChangeWords,
  type Follower,
  followers,
  isInDoubt,
  isUnderWay,
  openChanges,
  submit,
} from './open-changes';
import type { RequestParts } from './request';

export type BodyOf<R extends Route> =
  RequestOf<R> extends { readonly body?: infer Body } ? Body : never;

export interface ChangeOptions<R extends Route> extends ChangeWords {
  /** What is changed, where that is named in the body and not in the path. */
  readonly about?: string;
  /** The `ETag` of what the reader saw. If it has changed since, the change is refused. */
  readonly version?: string;
  /**
   * Shows the outcome, even if the reader has moved on. By default, a toast in the words above.
   * `isShown` says whether the change's `ChangeNotice` is still on the screen.
   */
  readonly announce?: (answer: AnswerOf<R>, isShown: boolean) => void;
  /** What is still true of an answer that the API kept from an earlier try, if anything is. */
  readonly recheck?: (answer: AnswerOf<R>) => Promise<AnswerOf<R> | undefined>;
  /** Like `announce`, it runs even if the reader has moved on. */
  readonly onMade?: () => void;
  /** What the component does next, if it is still on the screen. */
  readonly onDone?: (answer: AnswerOf<R>) => void;
  /** True if it has shown the refusal itself. */
  readonly onRefused?: (error: ApiError) => boolean;
}

/** What a button, a dialog or a `ChangeNotice` needs to know of a change. */
export interface ChangeState {
  readonly target: string;
  readonly isUnderWay: boolean;
  /** The last try got no answer, so it may have been carried out. Submitting repeats it as it was. */
  readonly isInDoubt: boolean;
}

export interface Change<Body = never> extends ChangeState {
  /** A string is the body as JSON, for one whose numbers must stay as they were written. */
  readonly submit: (body?: Body | string) => void;
}

/**
 * One submission makes one change, whatever is clicked twice or lost on the way, and its outcome is
 * always shown: in the `ChangeNotice` beside it, or else above the page.
 */
export function useChange<R extends Route>(
  route: R,
  options: NoInfer<ChangeOptions<R> & PathOf<R>>,
): Change<BodyOf<R>> {
  const { subject, verb, version, announce, recheck, onMade } = options;
  const { path } = useInWorkspace()(options);
  const target = JSON.stringify([route, path, verb, options.about]);
  const open = useStore(openChanges)[target];
  useEffect(() => {
    followers.set(target, options as Follower);
    return () => void followers.delete(target);
  });
  const kind = { target, route, subject, verb, announce, recheck, onMade } as ChangeKind;
  const headers = version ? { 'if-match': version } : undefined;
  return {
    target,
    isUnderWay: isUnderWay(open),
    isInDoubt: isInDoubt(open),
    submit: (body) => submit(kind, { path, headers, body: body as RequestParts['body'] }),
  };
}
