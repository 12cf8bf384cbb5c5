import type { AnswerOf, Route } from '@hookjet/api-types';
import type { ProblemDetails } from './api-error';
import type { Answer, RequestParts } from './request';
import type { EndpointOffer } from './types';

type OfferRoute = { [R in Route]: AnswerOf<R> extends EndpointOffer ? R : never }[Route];

/** All that the shared code must know of the page that it is in: the portal, or the console. */
export interface Site {
  /** One request with the reader's credentials. It notes when those have stopped working. */
  readonly send: (route: Route, parts: RequestParts) => Promise<Answer>;
  /** Whether a fragment brings credentials, and so is no page. */
  readonly bringsToken: (fragment: string) => boolean;
  readonly offerRoute: OfferRoute;
  /** Words for a refusal whose own `detail` would not help this reader. */
  readonly explain: (status: number, problem: ProblemDetails) => string | undefined;
  /** Adapts a sentence of ours that was written for the endpoint's owner. */
  readonly reword: (text: string) => string;
  /** What to do when an answer that may have held a secret is lost. */
  readonly ifSecretLost: string;
  /** Why a delivery's body is withheld from the reader. */
  readonly whyWithheld: string;
}

let current: Site | undefined;

export function setSite(chosen: Site): void {
  current = chosen;
}

export function site(): Site {
  if (!current) throw new Error('Only a page that has been mounted has a site');
  return current;
}

export const reword = (text: string): string => site().reword(text);
