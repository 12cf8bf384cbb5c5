import { Flag, isObject, Problem, Text, TextList } from '../../http';
import { translateInput } from '../translate-input';

const optional = true;
const NOT_BLANK = { test: /\S/, message: 'must not be blank' };
const NAMES = { name: 'name', url: 'url', subscribed_events: 'event_types' };

class EndpointFields {
  @Text({ optional, pattern: NOT_BLANK }) name?: string;
  @TextList({ optional, maxItems: 1000 }) event_types?: string[];
}

class NewEndpoint extends EndpointFields {
  @Text() url!: string;
}

class EndpointChange extends EndpointFields {
  @Text({ optional }) url?: string;
  @Flag({ optional }) active?: boolean;
}

function unwrap(body: unknown): object {
  if (isObject(body) && isObject(body.webhook_endpoint)) return body.webhook_endpoint;
  throw Problem.field('webhook_endpoint', 'must be an object that holds the fields');
}

export const readNewEndpoint = (body: unknown): Promise<NewEndpoint> =>
  translateInput(NewEndpoint, unwrap(body), NAMES);

export const readEndpointChange = (body: unknown): Promise<EndpointChange> =>
  translateInput(EndpointChange, unwrap(body), { ...NAMES, active: 'active' });
