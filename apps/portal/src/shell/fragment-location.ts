// The page and its filters live in the fragment. With the rest of the address fixed, a new link
// differs only there, and the browser hands it over without loading the page again.
import { useSyncExternalStore } from 'react';
import type { BaseLocationHook } from 'wouter';
import { parseLink } from '../api/link';

let last = '/';

/** A new link passes through the fragment, and is no page. */
export function currentPage(): string {
  const fragment = location.hash.slice(1);
  if (!parseLink(fragment).token) last = fragment.replace(/^\/?/, '/');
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

const pathOf = (): string => currentPage().replace(/\?.*/, '');
/** The router decodes it once before it is parsed. */
const queryOf = (): string => encodeURI(currentPage().slice(pathOf().length));

export const useFragmentLocation: BaseLocationHook = Object.assign(
  (): [string, typeof navigate] => [useSyncExternalStore(subscribe, pathOf), navigate],
  {
    hrefs: (href: string): string => `#${href}`,
    searchHook: function useFragmentQuery(): string {
      return useSyncExternalStore(subscribe, queryOf);
    },
  },
);
