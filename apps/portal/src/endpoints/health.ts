import type { Endpoint, Rules } from '../api/types';
import type { Explanation } from '../ui/notice';
import type { StatusProps } from '../ui/values';

const TURN_ON = 'Events are logged as cancelled meanwhile. Turn it on, then recover them.';

const OFF: Record<NonNullable<Endpoint['disabled_reason']>, Explanation> = {
  manual: { title: 'This endpoint was turned off by hand', text: TURN_ON },
  failing: { title: 'This endpoint was turned off because it kept failing', text: TURN_ON },
  gone: { title: 'This endpoint was turned off because it answered 410 Gone', text: TURN_ON },
};

const BLOCKS: Record<string, string> = {
  webhooks_disabled: 'Webhooks are switched off for this workspace.',
  workspace_scope_disabled: 'Workspace-wide endpoints are switched off for this workspace.',
  owner_inactive: 'The user that it belongs to is deactivated.',
  key_deleted: 'The API key that created it was deleted. Add a new endpoint in its place.',
  key_inactive: 'The API key that created it is deactivated.',
  key_not_admin: 'The user or API key that created it is no longer an admin.',
};

const KEPT = 'Events wait, and are sent when';

const SUSPENDED: Record<NonNullable<Endpoint['suspended_by']>, Explanation> = {
  endpoint: { title: 'This endpoint is suspended', text: `${KEPT} it is resumed.` },
  workspace: {
    title: 'Sending is suspended for this workspace',
    text: `${KEPT} the provider resumes it.`,
  },
  installation: { title: 'The provider has suspended all sending', text: `${KEPT} it resumes.` },
};

export interface Health extends StatusProps {
  /** Why it gets no events, when it does not. */
  readonly reason?: Explanation;
}

const NO_RECIPIENTS: Explanation = {
  title: 'This endpoint takes only events for one user, and none are sent that way',
  text: 'An admin can add an endpoint for the whole workspace in its place.',
};

/** `rules` are the workspace's, where they are known. */
export function healthOf(endpoint: Endpoint, rules?: Rules): Health {
  const { status, disabled_reason, blocked_by, suspended_by, latest_delivery: latest } = endpoint;
  if (status === 'disabled') {
    const cause = disabled_reason ?? 'manual';
    return { tone: cause === 'manual' ? 'idle' : 'bad', label: 'Off', reason: OFF[cause] };
  }
  // A block comes first, since it cancels what a suspension would keep.
  if (suspended_by && (blocked_by ?? 'paused') === 'paused')
    return { tone: 'warn', label: 'Suspended', reason: SUSPENDED[suspended_by] };
  if (blocked_by === 'paused') {
    const title = 'Deliveries are paused after many failures';
    const text = 'Events are queued. One is tried now and then, and the rest follow its success.';
    return { tone: 'warn', label: 'Paused', reason: { title, text } };
  }
  if (blocked_by) {
    const reason = { title: 'This endpoint gets no events', text: BLOCKS[blocked_by] };
    return { tone: 'warn', label: 'Blocked', reason };
  }
  if (endpoint.scope === 'user' && rules && !rules.scopes.includes('user'))
    return { tone: 'warn', label: 'Check scope', reason: NO_RECIPIENTS };
  if (endpoint.held_up_by || latest?.state === 'failed' || latest?.state === 'dead')
    return { tone: 'bad', label: 'Failing' };
  if (endpoint.filter_problem) return { tone: 'warn', label: 'Check filter' };
  if (latest?.state === 'succeeded') return { tone: 'good', label: 'Healthy' };
  return { tone: 'info', label: 'On' };
}
