// The page and its filters live in the fragment. With the rest of the address fixed, a new link
// differs only there, and the browser hands it over without loading the page again.
import { useSyncExternalStore } from 'react';
import type { BaseLocationHook } from 'wouter';
import { site } from '../api/site';

let last = '/';

/** A new link passes through the fragment, and is no page. */
export function currentPage(): string {
  const fragment = location.hash.slice(1);
  if (!site().bringsToken(fragment)) last = fragment.replace(/^\/?/, '/');
  return last;
}

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
  dispatchEvent(new PopStateEvent('popstate'));
}

function subscribe(onChange: () => void): () => void {
  addEventListener('popstate', onChange);
  return () => removeEventListener('popstate', onChange);
}

// The router decodes each once before it is parsed, which would confuse a `/` with a `%2F`.
const pathOf = (): string => encodeURI(currentPage().replace(/\?.*/, ''));
const queryOf = (): string => encodeURI(currentPage().replace(/^[^?]*/, ''));

/** What a segment of a page's path stands for. One that was typed wrongly stands for itself. */
export function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export const useFragmentLocation: BaseLocationHook = Object.assign(
  (): [string, typeof navigate] => [useSyncExternalStore(subscribe, pathOf), navigate],
  {
    hrefs: (href: string): string => `#${href}`,
    searchHook: function useFragmentQuery(): string {
      return useSyncExternalStore(subscribe, queryOf);
    },
  },
);
