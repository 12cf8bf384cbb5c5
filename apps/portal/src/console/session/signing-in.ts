// The session is an HttpOnly cookie. A key passes through here once, and is kept nowhere.
import type { AnswerOf } from '@hookjet/api-types';
import { createStore } from '@mantine/store';
import { ApiError } from '../../api/api-error';
import { bodyOf, fetchAnswer } from '../../api/request';

const READ = 'GET /v1/console/session';
const SIGN_IN = 'POST /v1/console/session';

export type ConsoleSession = AnswerOf<typeof READ>;

/** Why the reader is asked for a key, other than that they have just come. */
export type Absence = 'ended' | 'link-refused';

interface Standing {
  /** Undefined until it is known. */
  readonly session?: ConsoleSession | null;
  readonly absence?: Absence;
  /** It could not be found out. */
  readonly error?: Error;
}

export const standing = createStore<Standing>({});

/** Of the session that this page has shown, if it has shown one. */
let holder: string | undefined;

function admit(session: ConsoleSession): void {
  const coming = session.key?.id ?? 'root';
  // Nothing of one key's is left for another: no answer, and no change that is in doubt.
  if (holder !== undefined && holder !== coming) return location.reload();
  holder = coming;
  standing.setState({ session });
}

export function noteSessionEnded(): void {
  if (standing.getState().session) standing.setState({ session: null, absence: 'ended' });
}

export async function signIn(token: string): Promise<void> {
  admit(bodyOf<typeof SIGN_IN>(await fetchAnswer(SIGN_IN, {}, token)));
}

export async function signOut(): Promise<void> {
  const answer = await fetchAnswer('DELETE /v1/console/session', {}, null);
  if (answer.status !== 401) bodyOf(answer);
  location.reload();
}

export const signInTokenIn = (fragment: string): string | undefined =>
  /^sign-in=(.*)$/.exec(fragment)?.[1];

/** Out of the address bar and the history at once, so that it is not copied or seen. */
function takeLinkToken(): string | undefined {
  const token = signInTokenIn(location.hash.slice(1));
  if (token !== undefined) history.replaceState(null, '', '#/');
  return token;
}

/** False if the credentials were refused. */
async function succeeds(attempt: Promise<void>): Promise<boolean> {
  try {
    await attempt;
    return true;
  } catch (error) {
    if (error instanceof ApiError && [401, 403].includes(error.status)) return false;
    throw error;
  }
}

async function readSession(): Promise<void> {
  admit(bodyOf<typeof READ>(await fetchAnswer(READ, {}, null)));
}

/** A link's token stays here until the API has answered, so that "Try again" still has it. */
let linkToken: string | undefined;

/** Signs in with the link in the address, if there is one, or else goes on with the cookie's session. */
export async function findSession(): Promise<void> {
  linkToken = takeLinkToken() ?? linkToken;
  const hasLink = linkToken !== undefined;
  try {
    const isSignedIn = Boolean(linkToken && (await succeeds(signIn(linkToken))));
    linkToken = undefined;
    if (isSignedIn || (await succeeds(readSession()))) return;
    noteSessionEnded();
    if (hasLink) standing.setState({ session: null, absence: 'link-refused' });
    else if (standing.getState().session === undefined) standing.setState({ session: null });
  } catch (error) {
    if (standing.getState().session === undefined) standing.setState({ error: error as Error });
  }
}

/** Another tab shares the cookie, and may have signed in or out meanwhile. */
export function watchSession(): void {
  void findSession();
  addEventListener('hashchange', () => {
    if (signInTokenIn(location.hash.slice(1)) !== undefined) void findSession();
  });
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) void findSession();
  });
}
