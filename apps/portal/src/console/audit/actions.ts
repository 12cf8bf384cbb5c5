import { sentence } from '../../ui/wording';

/** What can be created, changed and deleted. */
const THINGS = {
  workspace: 'Workspace',
  user: 'User',
  key: 'API key',
  endpoint: 'Endpoint',
  profile: 'Profile',
  source: 'Source',
};

const JOBS = ['recovery', 'replay', 'withdrawal', 'erasure'];

const WORDS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    Object.entries(THINGS).flatMap(([thing, name]) => [
      [`${thing}.created`, `${name} created`],
      [`${thing}.updated`, `${name} changed`],
      [`${thing}.deleted`, `${name} deleted`],
    ]),
  ),
  ...Object.fromEntries(JOBS.map((kind) => [`${kind}.requested`, sentence(`${kind} started`)])),
  'retry_waiting.requested': 'Early retry started',
  'job.cancelled': 'Job stopped',
  'events.erased': 'Events erased',
  'events.withdrawn': 'Events withdrawn',
  'workspace.imported': 'Workspace imported',
  'user.portal_opened': 'Portal opened as a user',
  'endpoint.disabled': 'Endpoint turned off automatically',
  'endpoint.creator_left': 'Endpoint’s creator left',
  'endpoint.secret_revealed': 'Secret viewed',
  'endpoint.secret_rotated': 'Secret rotated',
  'endpoint.secret_revoked': 'Secret revoked',
  'operator_key.created': 'Operator key created',
  'operator_key.deleted': 'Operator key deleted',
  'producer_key.created': 'Producer key created',
  'producer_key.deleted': 'Producer key deleted',
  'installation.suspended': 'Sending suspended everywhere',
  'installation.resumed': 'Sending resumed everywhere',
  'installation.refusals_retried': 'Refused events retried',
  'installation.refusals_discarded': 'Refused events discarded',
  'installation.set_aside_retried': 'Set-aside messages retried',
  'installation.secrets_resealed': 'Secrets encrypted again',
};

/** The actions that the log can be filtered by, in the order of their words. */
export const ACTIONS: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(WORDS).sort(([, one], [, other]) => one.localeCompare(other, 'en')),
);
