import { isDeepStrictEqual } from 'node:util';
import { Flag, isObject, Problem, Text, TextList } from '../../http';
import { translateInput } from '../translate-input';
import type { EndpointObject } from './endpoint-object';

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

/**
 * A client often sends back the object that it read. What that only stands for must stay as it is:
 * no name, a pattern of types, or `failing` as the reason for being off.
 */
export function readEndpointChange(body: unknown, shown: EndpointObject): Promise<EndpointChange> {
  const changes = Object.entries(unwrap(body)).filter(
    ([name, value]) => !isDeepStrictEqual(value, shown[name as keyof EndpointObject]),
  );
  const names = { ...NAMES, active: 'active' };
  return translateInput(EndpointChange, Object.fromEntries(changes), names);
}
