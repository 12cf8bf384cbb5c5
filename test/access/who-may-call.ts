// Written from the docs, and not from the routes' own rules. `WS` is /v1/workspaces/{ws}.

/** The root key and the `admin` role, which go wherever any operator key does. */
const ADMINS = ['root', 'admin'];
const PROVISIONERS = [...ADMINS, 'provisioner'];
const SUPPORT = [...ADMINS, 'support'];
const READERS = [...SUPPORT, 'viewer'];
const EVERY_ROLE = [...READERS, 'provisioner'];

const THEIR_ADMINS = ['admin key', 'admin link'];
const THEIR_USERS = [...THEIR_ADMINS, 'member key', 'member link'];
const READ_ONLY = ['read-only key', 'read-only link'];

const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [methods, path] = line.trim().split(' ');
      return methods
        .split(',')
        .map((each) => `${each} ${path.replace('WS', '/v1/workspaces/{ws}')}`);
    });

const row = (callers: string[], routes: string) =>
  lines(routes).map((route): [string, string[]] => [route, callers]);

/** For each route under /v1 that needs a key, those that it lets in. */
export const WHO_MAY_CALL = new Map([
  ...row(
    [...ADMINS, 'producer'],
    `
    POST /v1/events
    POST /v1/events/batch
    POST /v1/events/outbox`,
  ),
  ...row(
    ADMINS,
    `
    POST /v1/operator-keys
    DELETE /v1/operator-keys/{id}
    POST /v1/producer-keys
    DELETE /v1/producer-keys/{id}
    PUT,DELETE /v1/profiles/{name}
    PUT,DELETE /v1/profiles/{name}/event-types/{type}
    PUT,DELETE /v1/sources/{name}
    POST /v1/refusals/retry
    POST /v1/refusals/discard
    POST /v1/set-aside/retry
    POST /v1/secrets/reseal
    POST /v1/import
    POST /v1/withdrawals
    POST /v1/erasures
    POST /v1/suspend
    POST /v1/resume`,
  ),
  ...row(
    PROVISIONERS,
    `
    POST /v1/apply
    PUT,PATCH,DELETE WS
    PUT,PATCH,DELETE WS/users/{user}
    POST WS/keys
    PATCH,DELETE WS/keys/{id}`,
  ),
  ...row([...PROVISIONERS, 'support'], 'POST WS/portal-links'),
  ...row(
    SUPPORT,
    `
    POST /v1/recoveries
    POST /v1/jobs/{id}/cancel`,
  ),
  ...row(
    READERS,
    `
    GET /v1/operator-keys
    GET /v1/producer-keys
    GET /v1/profiles
    GET /v1/profiles/{name}
    GET /v1/profiles/{name}/event-types
    GET /v1/profiles/{name}/event-types/{type}
    GET /v1/sources
    GET /v1/sources/{name}
    GET /v1/refusals
    GET /v1/refusals/{id}
    GET /v1/set-aside
    GET /v1/status
    GET /v1/jobs
    GET /v1/jobs/{id}
    GET /v1/jobs/{id}/received
    GET /v1/audit-log
    GET /v1/endpoints
    GET /v1/events
    GET /v1/usage
    GET /v1/console/overview
    GET /v1/console/workspaces/{ws}/endpoints/{id}`,
  ),
  ...row(
    EVERY_ROLE,
    `
    GET /v1/workspaces
    GET WS
    GET WS/users
    GET WS/users/{user}
    GET WS/keys
    GET WS/keys/{id}
    GET,POST,DELETE /v1/console/session
    POST /v1/console/sign-in-links
    GET /v1/console/search`,
  ),
  ...row([...ADMINS, ...THEIR_ADMINS], 'POST WS/erasures'),
  ...row(
    [...READERS, ...THEIR_ADMINS, ...READ_ONLY],
    `
    GET WS/events
    GET WS/events/{id}
    GET WS/audit-log`,
  ),
  ...row(
    [...ADMINS, ...THEIR_USERS],
    `
    POST WS/endpoints
    PATCH,DELETE WS/endpoints/{id}
    POST WS/endpoints/{id}/secret
    POST WS/endpoints/{id}/rotate-secret
    GET WS/endpoints/{id}/secrets
    DELETE WS/endpoints/{id}/secrets/{secret}
    POST WS/endpoints/{id}/replays`,
  ),
  ...row(
    [...SUPPORT, ...THEIR_USERS],
    `
    POST WS/deliveries/{id}/retry
    POST WS/deliveries/{id}/redeliver
    POST WS/endpoints/{id}/test
    POST WS/endpoints/{id}/recover
    POST WS/endpoints/{id}/retry-waiting
    POST WS/jobs/{id}/cancel`,
  ),
  ...row(
    [...READERS, ...THEIR_USERS, ...READ_ONLY],
    `
    GET WS/endpoints
    GET WS/endpoints/{id}
    GET WS/endpoints/{id}/missed
    GET WS/endpoints/{id}/recoveries
    GET WS/endpoints/{id}/recoveries/{recovery}
    GET WS/deliveries
    GET WS/deliveries/stats
    GET WS/deliveries/{id}
    GET WS/jobs
    GET WS/jobs/{id}
    GET WS/event-types
    GET WS/event-types/openapi
    GET WS/verification-code`,
  ),
  // The key names the workspace.
  ...row(
    [...THEIR_USERS, ...READ_ONLY, "another's key"],
    `
    GET /v1/portal/session
    GET /v1/portal/endpoints/{id}`,
  ),
]);
