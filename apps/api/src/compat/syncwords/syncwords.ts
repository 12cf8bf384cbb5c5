import { codedError } from '../coded-error';
import type { Provider } from '../provider';

export const WEBHOOK_FIELDS = { url: 'url', events: 'event_types' };

export const SYNCWORDS: Provider = {
  name: 'syncwords',
  refusal: (problem) => ({
    status: problem.status,
    body: { error: codedError(problem, WEBHOOK_FIELDS) },
  }),
};
