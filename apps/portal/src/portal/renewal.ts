import { useWindowEvent } from '@mantine/hooks';
import { useEffect } from 'react';
import { ApiError } from '../api/api-error';
import { queryClient, refresh, SESSION_KEY } from '../api/query-client';
import { bodyOf, fetchAnswer, REPEAT_WAITS_MS, wait } from '../api/request';
import type { Session } from '../api/types';
import { currentPage, navigate } from '../shell/fragment-location';
import {
  adoptLink,
  type Ending,
  isFramed,
  link,
  needsRenewal,
  parseLink,
  type PortalLink,
} from './link';

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 60_000;

/** Tells the page around this one, and again until it brings a link. The message holds nothing private. */
function askForLink(reason: Ending): () => void {
  let timer: number | undefined;
  const ask = (pause: number): void => {
    parent.postMessage({ type: 'hookjet.portal.expired', reason }, '*');
    if (needsRenewal(reason))
      timer = setTimeout(() => ask(Math.min(2 * pause, LONGEST_WAIT_MS)), pause);
  };
  ask(FIRST_WAIT_MS);
  return () => clearTimeout(timer);
}

const holderOf = ({ workspace, user }: Session): string => JSON.stringify([workspace.id, user.id]);

/** Undefined if the link does not work, or no answer comes. */
async function sessionOf({ token }: PortalLink): Promise<Session | undefined> {
  const route = 'GET /v1/portal/session';
  for (const pause of [0, ...REPEAT_WAITS_MS]) {
    await wait(pause);
    try {
      return bodyOf<typeof route>(await fetchAnswer(route, {}, token));
    } catch (error) {
      if (!(error instanceof ApiError && error.isTemporary)) break;
    }
  }
  return undefined;
}

function startAfresh({ fragment }: PortalLink): void {
  history.replaceState(null, '', `#${fragment}`);
  location.reload();
}

/** The same person goes on where they were. Nothing of theirs is left for anyone else. */
async function takeLink(next: PortalLink): Promise<void> {
  navigate(currentPage(), { replace: true });
  const present = queryClient.getQueryData<Session>(SESSION_KEY);
  const coming = await sessionOf(next);
  // The page around this one will be asked for another.
  if (!coming && isFramed && needsRenewal(link.getState().ending)) return;
  if (!coming || holderOf(coming) !== holderOf(present ?? coming)) return startAfresh(next);

  // A page that embeds this one names the same `page` in each renewal.
  const isRepeated = isFramed && next.page === link.getState().page;
  if (next.page && !isRepeated) navigate(next.page);
  adoptLink(next);
  void refresh();
}

export function useRenewal(ending: Ending | undefined): void {
  useEffect(() => (ending && isFramed ? askForLink(ending) : undefined), [ending]);
  useWindowEvent('hashchange', () => {
    const next = parseLink(location.hash.slice(1));
    if (next.token) void takeLink(next);
  });
}
