import type { Profile } from './profile';
import { fillTemplate, parseTemplate } from './template';
import { jsonAsWritten } from './written-numbers';

export const TEST_EVENT_VALUES = ['endpoint_id', 'endpoint_url'] as const;

/** The data of the profile's test event for one endpoint, as JSON. */
export function testEventData(profile: Profile, endpoint: { id: string; url: string }): Buffer {
  const values = { endpoint_id: endpoint.id, endpoint_url: endpoint.url };
  const fill = (_: string, value: unknown): unknown =>
    typeof value === 'string'
      ? fillTemplate(
          parseTemplate<(typeof TEST_EVENT_VALUES)[number]>(value),
          (name) => values[name],
        )
      : value;
  return Buffer.from(jsonAsWritten(profile.testEvent.data, fill));
}
