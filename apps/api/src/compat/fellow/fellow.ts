import type { Problem } from '../../http';
import type { Provider, Refusal } from '../provider';
import { translateFaults } from '../translate-input';
import { WEBHOOK_FIELDS } from './webhook-input';

const NOT_FOUND = [404, 'Webhook not found'] as const;
const PRIVATE_ADDRESS = [400, 'Webhook URL cannot point to private IP address'] as const;

/** The status and message for each of our codes that Fellow answers in its own way. */
const ANSWERS: Readonly<Record<string, readonly [status: number, message: string]>> = {
  URL_VERIFICATION_FAILED: [400, 'Failed to verify webhook URL'],
  PRIVATE_URI: PRIVATE_ADDRESS,
  FORBIDDEN_HOST: PRIVATE_ADDRESS,
  HTTPS_REQUIRED: [400, 'Webhook URL must use HTTPS'],
  CREDENTIALS_IN_URL: [400, 'Webhook URL cannot contain credentials'],
  EVENT_TYPES_REQUIRED: [400, 'A workspace webhook must subscribe to at least one event'],
  WORKSPACE_SCOPE_NEEDS_ADMIN: [
    403,
    'Creating a workspace webhook requires super admin privileges',
  ],
  ENDPOINT_KEY_DELETED: [
    403,
    'The API key that created this webhook was deleted, so the webhook can only be deleted',
  ],
  ENDPOINT_NOT_FOUND: NOT_FOUND,
  NOT_ENDPOINT_OWNER: NOT_FOUND,
  WEBHOOKS_DISABLED: [502, 'Webhooks are switched off for this account'],
  WEBHOOKS_NOT_INCLUDED: [503, 'The webhooks feature is not enabled for this workspace'],
  WORKSPACE_SCOPE_DISABLED: [503, 'Workspace webhooks are not enabled for this workspace'],
};

function invalidEventTypes({ facts }: Problem): string {
  const { unknown, valid } = facts as Record<'unknown' | 'valid', string[]>;
  const choices = [...valid].sort().join(', ');
  return `Invalid event types: ${unknown.join(', ')}. Valid types are: ${choices}`;
}

function refusal(problem: Problem): Refusal {
  const { status, code, detail, errors } = translateFaults(problem, WEBHOOK_FIELDS);
  const answer = ANSWERS[code];
  if (answer) {
    // Fellow's messages are fixed, so the cause, such as why a challenge failed, goes beside them.
    const cause = errors?.[0]?.location === 'url' ? errors[0].message : undefined;
    return { status: answer[0], body: { message: answer[1], detail: cause } };
  }
  if (code === 'EVENT_TYPES_UNKNOWN') {
    return { status: 400, body: { message: invalidEventTypes(problem) } };
  }
  if (errors || code === 'MALFORMED_JSON') {
    const message = 'Request could not be completed due to validation errors.';
    const faults = errors ?? [{ location: 'body', message: detail }];
    return { status: 400, body: { message, errors: faults } };
  }
  // To Fellow's customers 503 says that a feature is off. An outage is 502.
  if (status === 503) return { status: 502, body: { message: detail } };
  return { status: status === 409 || status === 422 ? 400 : status, body: { message: detail } };
}

export const FELLOW: Provider = { name: 'fellow', refusal };
