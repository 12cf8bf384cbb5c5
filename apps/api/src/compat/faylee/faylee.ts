import type { FieldFault } from '../../http';
import type { Provider } from '../provider';

const LABELS = new Map([
  ['url', 'URL'],
  ['name', 'Name'],
  ['event_types', 'Subscribed events'],
]);

/** The guard's messages already begin with "URL". */
function sentenceOf({ location, message }: FieldFault): string {
  const label = LABELS.get(location.replace(/\[.*/s, '')) ?? location;
  return message.startsWith(`${label} `) ? message : `${label} ${message}`;
}

export const FAYLEE: Provider = {
  name: 'faylee',
  refusal: ({ status, code, detail, errors }) => ({
    status,
    body: { error: errors?.map(sentenceOf).join('; ') ?? detail, code },
  }),
};
