import type { GuardedRequest } from '../../access';
import { codedError } from '../coded-error';
import type { Provider } from '../provider';

export const SUBSCRIPTION_FIELDS = { url: 'url', events: 'event_types' };

export const REPLAYCORE: Provider = {
  name: 'replaycore',
  refusal(problem, request) {
    const error = codedError(problem, SUBSCRIPTION_FIELDS);
    const catalog = (request as GuardedRequest).caller?.profile.eventTypes;
    const aboutEvents = error.details?.some(({ field }) => field === 'events');
    const valid_events = catalog && aboutEvents ? [...catalog.keys()] : undefined;
    return { status: problem.status, body: { error: { ...error, valid_events } } };
  },
};
