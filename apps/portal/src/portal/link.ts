import { createStore } from '@mantine/store';

/** Why a link opens nothing. */
export type Ending = 'missing' | 'expired' | 'unknown' | 'deactivated';

/** What the provider's link carries in its fragment, which browsers never send to a server. */
export interface PortalLink {
  readonly fragment: string;
  readonly token: string | null;
  readonly theme: 'light' | 'dark' | undefined;
  readonly page: string | null;
}

const STORAGE_KEY = 'hookjet.portal.link';
/** How long a request waits for the page around this one to bring a new link. */
const RENEWAL_PATIENCE_MS = 30_000;

export const isFramed = parent !== window;

export function parseLink(fragment: string): PortalLink {
  const fields = new URLSearchParams(fragment.startsWith('/') ? '' : fragment);
  const theme = fields.get('theme');
  return {
    fragment,
    token: fields.get('token')?.trim() || null,
    theme: theme === 'light' || theme === 'dark' ? theme : undefined,
    page: fields.get('page'),
  };
}

/** Keeps the link for this tab, so that a reload works. An iframe may be denied storage. */
function remembered(given: PortalLink): PortalLink {
  try {
    if (given.token) sessionStorage.setItem(STORAGE_KEY, given.fragment);
    return parseLink(sessionStorage.getItem(STORAGE_KEY) ?? '');
  } catch {
    return given;
  }
}

interface LinkState extends PortalLink {
  readonly ending?: Ending;
}

function openLink(): LinkState {
  const given = parseLink(location.hash.slice(1));
  // Out of the address bar, so that it is not copied or seen on a shared screen.
  if (given.token) history.replaceState(null, '', `#${given.page ?? '/'}`);
  const opened = remembered(given);
  return { ...opened, ending: opened.token ? undefined : 'missing' };
}

export const link = createStore(openLink());

export function adoptLink(next: PortalLink): void {
  link.setState(remembered(next));
}

/** Notes what an answer says of the token that its request carried. */
export function noteEnding(token: string | null, ending: Ending | undefined): void {
  const state = link.getState();
  if (state.token === token && state.ending !== ending) link.setState({ ...state, ending });
}

/** A deactivated user gets no new link, but the old one works again if they come back. */
export const needsRenewal = (ending: Ending | undefined): boolean =>
  ending !== undefined && ending !== 'deactivated';

/** Settles when there is a link to use, or none can be expected. */
export function renewalOver(): Promise<void> {
  return new Promise((resolve) => {
    if (!isFramed || !needsRenewal(link.getState().ending)) return resolve();
    const finish = (): void => {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    };
    const timer = setTimeout(finish, RENEWAL_PATIENCE_MS);
    const unsubscribe = link.subscribe(({ ending }) => needsRenewal(ending) || finish());
  });
}
