import type { Route } from '@hookjet/api-types';
import { explainRefusal } from '../api/api-error';
import { type Answer, fetchAnswer, type RequestParts } from '../api/request';
import type { Site } from '../api/site';
import { noteSessionEnded, signInTokenIn } from './session/signing-in';

/** Where the portal's words would be wrong for an operator. The API's own are mostly right. */
const PLAIN_WORDS: Readonly<Record<string, string>> = {
  ROLE_REQUIRED: 'Your role does not allow this.',
  WORKSPACE_NOT_FOUND: 'There is no such workspace.',
  WORKSPACE_HAS_ENDPOINTS: 'It has endpoints, whose requests another profile would change.',
  EMPTY_SELECTION: 'Fill in at least one field, so that it does not select every event.',
};

/** The browser adds the session's cookie. */
async function send(route: Route, parts: RequestParts): Promise<Answer> {
  const answer = await fetchAnswer(route, parts, null);
  if (answer.status === 401) noteSessionEnded();
  return answer;
}

export const CONSOLE: Site = {
  send,
  bringsToken: (fragment) => signInTokenIn(fragment) !== undefined,
  offerRoute: 'GET /v1/console/workspaces/{ws}/endpoints/{id}',
  explain(status, { code = '', detail }) {
    if (status === 401) return 'Your session had ended at the time.';
    // An operator can act on the cause, which a customer is spared.
    return status >= 500 ? detail : (PLAIN_WORDS[code] ?? explainRefusal(code));
  },
  reword: (text) =>
    text
      .replace(/\byour (server|system)\b/g, 'the receiver')
      .replace(/\bYour server\b/g, 'The receiver')
      .replace(/\bYour filter\b/g, 'Its filter')
      .replace(/ If it does, tell the provider\./, ''),
  ifSecretLost: 'If that held a new key, delete the key and create another.',
  whyWithheld: 'Your role does not see bodies or replies.',
};
