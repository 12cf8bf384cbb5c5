import type { Route } from '@hookjet/api-types';
import { ApiError, explainRefusal } from '../api/api-error';
import { type Answer, fetchAnswer, problemIn, type RequestParts } from '../api/request';
import type { Site } from '../api/site';
import { type Ending, link, needsRenewal, noteEnding, parseLink, renewalOver } from './link';

function endingIn(answer: Answer): Ending {
  const { code, reason } = problemIn(answer);
  if (reason === 'user_deactivated') return 'deactivated';
  return code === 'PORTAL_LINK_EXPIRED' ? 'expired' : 'unknown';
}

/** A request that was answered 401 has changed nothing, so it goes again with the next link. */
async function send(route: Route, parts: RequestParts): Promise<Answer> {
  for (;;) {
    await renewalOver();
    const { token, ending } = link.getState();
    if (needsRenewal(ending)) throw new ApiError(401);
    const answer = await fetchAnswer(route, parts, token);
    if (answer.status < 300 && ending === 'deactivated') noteEnding(token, undefined);
    if (answer.status !== 401) return answer;
    noteEnding(token, endingIn(answer));
    if (link.getState().ending === 'deactivated') return answer;
  }
}

export const PORTAL: Site = {
  send,
  bringsToken: (fragment) => parseLink(fragment).token !== null,
  offerRoute: 'GET /v1/portal/endpoints/{id}',
  explain: (status, { code = '' }) =>
    status === 401
      ? 'The link to this page had stopped working at the time.'
      : explainRefusal(code),
  reword: (text) => text,
  ifSecretLost: 'If that held a new secret, reveal it on the endpoint’s page, or rotate it.',
  whyWithheld: 'Only the endpoint’s owner can see this body.',
};
