/** What the provider's link carries in its fragment, which browsers never send to a server. */
interface PortalLink {
  readonly token: string | null;
  readonly theme: 'light' | 'dark' | undefined;
}

const STORAGE_KEY = 'hookjet.portal.link';

const fragment = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

/** Keeps the link for this tab, so that a reload works. An iframe may be denied storage. */
function remember(given: string | null): string | null {
  try {
    if (given !== null) sessionStorage.setItem(STORAGE_KEY, given);
    return sessionStorage.getItem(STORAGE_KEY);
  } catch {
    return given;
  }
}

function openLink(): PortalLink {
  const given = fragment().has('token') ? fragment() : null;
  // Out of the address bar, so that it is not copied or seen on a shared screen.
  if (given) history.replaceState(null, '', `#${given.get('page') ?? '/'}`);
  const fields = new URLSearchParams(remember(given?.toString() ?? null) ?? '');
  const theme = fields.get('theme');
  return {
    token: fields.get('token'),
    theme: theme === 'light' || theme === 'dark' ? theme : undefined,
  };
}

export const link = openLink();

// A new link differs only in its fragment, so the browser would not load the page again.
addEventListener('hashchange', (event) => {
  if (!fragment().has('token')) return;
  event.stopImmediatePropagation();
  location.reload();
});
