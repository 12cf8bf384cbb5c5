// Written by `npm run api-types` from the OpenAPI document. Do not edit.

export interface paths {
    readonly "/v1/events": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Find events in every workspace, by id or reference */
        readonly get: operations["Events_listAll"];
        readonly put?: never;
        /**
         * Publish an event
         * @description Needs a producer key or the operator key. It also takes a CloudEvent in binary mode, and a batch of CloudEvents, which is answered as at `/v1/events/batch`.
         */
        readonly post: operations["publishEvent"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/events/batch": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /**
         * Publish events, each with its own result
         * @description Needs a producer key or the operator key.
         */
        readonly post: operations["publishEventBatch"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/events/outbox": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /**
         * Publish an outbox's rows, as `hookjet relay` does
         * @description Needs a producer key or the operator key.
         */
        readonly post: operations["Events_forwardOutbox"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/sources": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List sources by name, with their lag */
        readonly get: operations["Sources_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/sources/{name}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read a source and its lag */
        readonly get: operations["Sources_read"];
        /** Create or replace a durable reader of a JetStream stream */
        readonly put: operations["Sources_put"];
        readonly post?: never;
        /** Delete a source, its consumer, and a stream that was made for it */
        readonly delete: operations["Sources_remove"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/refusals": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Search the events that were refused in the last week, newest first */
        readonly get: operations["Refusals_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/refusals/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read a refusal, with its message if that is kept */
        readonly get: operations["Refusals_read"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/refusals/retry": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Publish kept refusals again: those that match, or all */
        readonly post: operations["Refusals_retry"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/refusals/discard": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Drop the messages of the kept refusals that match, for good */
        readonly post: operations["Refusals_discard"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/profiles": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List profiles by name */
        readonly get: operations["Profiles_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/profiles/{name}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Show a profile */
        readonly get: operations["Profiles_show"];
        /** Create or replace a profile of your own */
        readonly put: operations["Profiles_put"];
        readonly post?: never;
        /** Delete a profile that no workspace, endpoint or profile uses */
        readonly delete: operations["Profiles_remove"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/profiles/{name}/event-types": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List a profile's catalog, with what it inherits */
        readonly get: operations["CatalogEntries_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/profiles/{name}/event-types/{type}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Show one entry of a catalog */
        readonly get: operations["CatalogEntries_show"];
        /** Create or replace one entry of a catalog */
        readonly put: operations["CatalogEntries_put"];
        readonly post?: never;
        /** Delete one entry of a catalog, so that its type is refused */
        readonly delete: operations["CatalogEntries_remove"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/event-types": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List the profile's event types; none, if it accepts any */
        readonly get: operations["EventTypes_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/event-types/openapi": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Export the event types as OpenAPI 3.1 webhooks */
        readonly get: operations["EventTypes_export"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List workspaces by id */
        readonly get: operations["Workspaces_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Show a workspace */
        readonly get: operations["Workspaces_show"];
        /** Create a workspace, or change the fields given */
        readonly put: operations["Workspaces_put"];
        readonly post?: never;
        /** Delete a workspace with its users, keys, endpoints and log */
        readonly delete: operations["Workspaces_remove"];
        readonly options?: never;
        readonly head?: never;
        /** Change the fields given, and never create */
        readonly patch: operations["Workspaces_update"];
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/users": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List users by id */
        readonly get: operations["Users_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/users/{user}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Show a user */
        readonly get: operations["Users_show"];
        /** Create a user, or change the fields given */
        readonly put: operations["Users_put"];
        readonly post?: never;
        /** Delete a user with their keys and their own endpoints */
        readonly delete: operations["Users_remove"];
        readonly options?: never;
        readonly head?: never;
        /** Change the fields given, and never create */
        readonly patch: operations["Users_update"];
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/keys": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List keys by id */
        readonly get: operations["Keys_list"];
        readonly put?: never;
        /** Create a key for a user, or take one over */
        readonly post: operations["Keys_create"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/keys/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Show a key */
        readonly get: operations["Keys_show"];
        readonly put?: never;
        readonly post?: never;
        /** Delete a key */
        readonly delete: operations["Keys_remove"];
        readonly options?: never;
        readonly head?: never;
        /** Change a key */
        readonly patch: operations["Keys_update"];
        readonly trace?: never;
    };
    readonly "/v1/operator-keys": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List operator keys by id */
        readonly get: operations["OperatorKeys_list"];
        readonly put?: never;
        /** Create a named key, with a role, for one of your own people or programs */
        readonly post: operations["OperatorKeys_create"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/operator-keys/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        readonly post?: never;
        /** Delete an operator key, with its sessions and portal links */
        readonly delete: operations["OperatorKeys_remove"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/producer-keys": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List producer keys by id */
        readonly get: operations["ProducerKeys_list"];
        readonly put?: never;
        /** Create a key that can only publish events */
        readonly post: operations["ProducerKeys_create"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/producer-keys/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        readonly post?: never;
        /** Delete a producer key */
        readonly delete: operations["ProducerKeys_remove"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List endpoints, oldest first */
        readonly get: operations["Endpoints_list"];
        readonly put?: never;
        /** Create an endpoint */
        readonly post: operations["Endpoints_create"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Show an endpoint */
        readonly get: operations["Endpoints_show"];
        readonly put?: never;
        readonly post?: never;
        /** Delete an endpoint and its log */
        readonly delete: operations["Endpoints_remove"];
        readonly options?: never;
        readonly head?: never;
        /** Change an endpoint, or turn it off or on */
        readonly patch: operations["Endpoints_update"];
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/secret": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Show the secret, where the profile allows it */
        readonly post: operations["Endpoints_reveal"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/rotate-secret": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Replace the secret; the old one signs beside it for a while */
        readonly post: operations["Endpoints_rotate"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/secrets": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List the secrets that sign, without showing them */
        readonly get: operations["Endpoints_listSecrets"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/secrets/{secret}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        readonly post?: never;
        /** Stop one old secret from signing */
        readonly delete: operations["Endpoints_revokeSecret"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/audit-log": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List who changed what, newest first */
        readonly get: operations["Audit_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/audit-log": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List who changed what, in any workspace or in the installation */
        readonly get: operations["Audit_listAll"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/secrets/reseal": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Encrypt stored secrets again under HOOKJET_SECRETS_KEY */
        readonly post: operations["Reseal_reseal"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/import": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Take over another sender's workspaces, users, keys and endpoints */
        readonly post: operations["Import_run"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/deliveries": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List deliveries, newest first */
        readonly get: operations["Deliveries_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/deliveries/stats": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Count deliveries over time */
        readonly get: operations["Deliveries_readStats"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/deliveries/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read a delivery, with its body and attempts */
        readonly get: operations["Deliveries_read"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/events": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List events, newest first (admins only) */
        readonly get: operations["Events_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/events/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read an event, and what became of it at each endpoint (admins only) */
        readonly get: operations["Events_read"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/deliveries/{id}/redeliver": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Send the same bytes again, as a new delivery */
        readonly post: operations["Resend_redeliver"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/deliveries/{id}/retry": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Make one more attempt now, then a fresh run of retries */
        readonly post: operations["Resend_retry"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/test": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Send a test event now, and answer with the attempt */
        readonly post: operations["Resend_test"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/recover": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Redeliver the selected events that never got through */
        readonly post: operations["Resend_recover"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/missed": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Count the events that a recovery would send */
        readonly get: operations["Resend_countMissed"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/recoveries": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List an endpoint's recoveries, newest first */
        readonly get: operations["Resend_listRecoveries"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/recoveries/{recovery}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read the progress of a recovery */
        readonly get: operations["Resend_readRecovery"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/recoveries": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Recover every endpoint that is on, in any workspace */
        readonly post: operations["Recoveries_start"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/replays": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Route stored events afresh to an endpoint */
        readonly post: operations["Replays_start"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/endpoints/{id}/retry-waiting": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Make an endpoint's waiting retries due now */
        readonly post: operations["RetryWaiting_start"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/withdrawals": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Take events back, in any workspace, so that they are never sent */
        readonly post: operations["Withdrawals_start"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/erasures": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Remove events' content for good, in any workspace */
        readonly post: operations["Erasures_startAnywhere"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/erasures": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Remove events' content for good */
        readonly post: operations["Erasures_start"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/jobs": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List the operator's and every workspace's jobs, newest first */
        readonly get: operations["AllJobs_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/jobs/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read the progress of any job */
        readonly get: operations["AllJobs_read"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/jobs/{id}/received": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List who had already got which of a withdrawal's events */
        readonly get: operations["AllJobs_listReceived"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/jobs/{id}/cancel": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Stop any job. What it has done stays done */
        readonly post: operations["AllJobs_cancel"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/jobs": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List the workspace's jobs, newest first (members: of their own endpoints) */
        readonly get: operations["Jobs_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/jobs/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read the progress of a job */
        readonly get: operations["Jobs_read"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/jobs/{id}/cancel": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Stop a job. What it has done stays done */
        readonly post: operations["Jobs_cancel"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/status": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read connections, backlog, lag and partitions */
        readonly get: operations["Status_status"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/suspend": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Stop all sending. Events are accepted, and their deliveries wait */
        readonly post: operations["Suspension_suspend"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/resume": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Send again, except to suspended workspaces and endpoints */
        readonly post: operations["Suspension_resume"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/set-aside": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List the messages that could not be processed, newest first */
        readonly get: operations["Status_setAside"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/set-aside/retry": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Read the messages that were set aside again */
        readonly post: operations["SetAside_retry"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/endpoints": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** List every workspace's endpoints, by health or host */
        readonly get: operations["Endpoints_listAll"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/usage": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Count what each workspace has used, for billing */
        readonly get: operations["Usage_list"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/console/overview": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Read rates, the backlog, and what needs attention */
        readonly get: operations["Console_readOverview"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/console/search": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Find whatever a text names. A provisioner finds only workspaces */
        readonly get: operations["Console_search"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/apply": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Make profiles, sources, workspaces and users as the body has them */
        readonly post: operations["Apply_run"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/portal-links": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Make a short-lived link to the portal */
        readonly post: operations["PortalLinks_create"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/portal/branding": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** The provider's name, logo and colour; may change in any release */
        readonly get: operations["Portal_branding"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/portal/session": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** The link's user and the page's rules; may change in any release */
        readonly get: operations["Portal_session"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/portal/endpoints/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** The page's rules for one endpoint; may change in any release */
        readonly get: operations["Portal_endpoint"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/workspaces/{ws}/verification-code": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Code that verifies this workspace's signatures */
        readonly get: operations["Verification_read"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/console/workspaces/{ws}/endpoints/{id}": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** The page's rules for one endpoint; may change in any release */
        readonly get: operations["Console_endpoint"];
        readonly put?: never;
        readonly post?: never;
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/console/session": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        /** Who is signed in, and what they may do; may change in any release */
        readonly get: operations["Console_session"];
        readonly put?: never;
        /** Exchange a key or a link for a cookie; may change in any release */
        readonly post: operations["Console_signIn"];
        /** End the cookie's session; may change in any release */
        readonly delete: operations["Console_signOut"];
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
    readonly "/v1/console/sign-in-links": {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly get?: never;
        readonly put?: never;
        /** Make a link that signs in once, as this key, within 15 minutes */
        readonly post: operations["Console_createLink"];
        readonly delete?: never;
        readonly options?: never;
        readonly head?: never;
        readonly patch?: never;
        readonly trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        readonly SourceMapFields: {
            readonly workspace: string;
            readonly type: string;
            readonly id?: string;
            readonly idempotency_key?: string;
            readonly reference?: string;
            readonly occurred_at?: string;
            readonly collapse_key?: string;
            readonly audience?: string;
            /** @description Users' ids, or objects of `user_id` and `data` */
            readonly recipients?: string;
            readonly workspace_data?: string;
            /** @description By default the body, byte for byte */
            readonly data?: string;
        };
        readonly SourceView: {
            readonly name: string;
            /** @description Messages that are not acked yet. Null if there is a `fault` */
            readonly lag: number | null;
            /** @description The age of the oldest of them */
            readonly lag_seconds: number | null;
            /** @description Those of them that have been read, and wait to be stored */
            readonly waiting: number | null;
            /** @description Why it cannot be read */
            readonly fault: string | null;
            readonly stream: string;
            readonly subject: string | null;
            readonly start: string;
            /** @description Null unless Hookjet made the stream */
            readonly max_bytes: number | null;
            readonly workspaces: readonly string[] | null;
            readonly map: components["schemas"]["SourceMapFields"] | null;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly updated_at: string;
        };
        readonly PutSource: {
            /** @description Without one, Hookjet makes a stream that captures `subject`. It cannot change */
            readonly stream?: string | null;
            /** @description By default, all of the stream's */
            readonly subject?: string | null;
            /** @description `new` (the default), `all` or a time. It cannot change */
            readonly start?: string;
            /** @description The size of a stream that Hookjet makes */
            readonly max_bytes?: number | null;
            /** @description The ids of those that its events may be for; all, if null or absent */
            readonly workspaces?: readonly string[] | null;
            /** @description Without it, a message is an event */
            readonly map?: components["schemas"]["SourceMapFields"] | null;
        };
        readonly RefusalView: {
            readonly id: string;
            /** Format: date-time */
            readonly refused_at: string;
            readonly code: string;
            readonly detail: string;
            /** @description As the event gave it */
            readonly workspace: string | null;
            readonly event_id: string | null;
            readonly event_type: string | null;
            readonly reference: string | null;
            /** @enum {string} */
            readonly transport: "rest" | "grpc" | "nats" | "source" | "outbox";
            /** @description Null for the root key, and for a source */
            readonly producer_key_id: string | null;
            readonly source: string | null;
            /** @description Nobody was told of it, so it is kept whole and can be tried again */
            readonly kept: boolean;
        };
        readonly WholeRefusalView: {
            readonly id: string;
            /** Format: date-time */
            readonly refused_at: string;
            readonly code: string;
            readonly detail: string;
            /** @description As the event gave it */
            readonly workspace: string | null;
            readonly event_id: string | null;
            readonly event_type: string | null;
            readonly reference: string | null;
            /** @enum {string} */
            readonly transport: "rest" | "grpc" | "nats" | "source" | "outbox";
            /** @description Null for the root key, and for a source */
            readonly producer_key_id: string | null;
            readonly source: string | null;
            /** @description Nobody was told of it, so it is kept whole and can be tried again */
            readonly kept: boolean;
            readonly subject: string | null;
            readonly headers: {
                readonly [key: string]: string;
            } | null;
            /** @description Null unless it is kept, and for a viewer. Bytes that are not UTF-8 show as U+FFFD */
            readonly body: string | null;
        };
        readonly RefusalSelection: {
            readonly workspace?: string;
            readonly event_id?: string;
            readonly reference?: string;
            readonly code?: string;
            readonly producer_key_id?: string;
            readonly source?: string;
            /**
             * Format: date-time
             * @description Refused at or after this time
             */
            readonly since?: string;
            /**
             * Format: date-time
             * @description Refused before this time
             */
            readonly until?: string;
            readonly ids?: readonly string[];
        };
        readonly RefusalsRetried: {
            /** @description Events that are accepted now, and are no longer among the refusals */
            readonly retried: number;
            /** @description Those that are refused again, and stay kept */
            readonly left: number;
        };
        readonly RefusalsDiscarded: {
            readonly discarded: number;
        };
        readonly ProfileSummary: {
            readonly name: string;
            readonly built_in: boolean;
            readonly extends: string | null;
            readonly description: string;
        };
        readonly EventTypeView: {
            readonly name: string;
            readonly description: string | null;
            /** @description The heading that it is listed under */
            readonly group: string | null;
            /** @description It is being retired, but is still sent */
            readonly deprecated: boolean;
            /** @description Only an endpoint that names it gets it, never a pattern */
            readonly explicit: boolean;
            /** @description The JSON Schema of its data, with the definitions that it uses */
            readonly schema?: {
                readonly [key: string]: unknown;
            } | null;
            readonly example: {
                readonly [key: string]: unknown;
            } | null;
            /** @example 30s */
            readonly collapse_window: string | null;
        };
        readonly WorkspaceView: {
            readonly id: string;
            readonly name: string;
            readonly profile: string;
            /** @description Your own id for it, for envelopes that carry one */
            readonly external_id: (string | null) | number;
            readonly webhooks_enabled: boolean;
            /** @enum {string|null} */
            readonly webhooks_disabled_reason: "manual" | "not_included" | null;
            readonly workspace_scope_enabled: boolean;
            readonly ingest_limit: number | null;
            readonly rate_limit: number | null;
            readonly suspended: boolean;
            readonly metadata: {
                readonly [key: string]: string;
            };
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly updated_at: string;
        };
        readonly PutWorkspace: {
            /** @description By default, its id */
            readonly name?: string;
            /** @description By default, `standard` */
            readonly profile?: string;
            /** @description Your own id for it, for envelopes that carry one */
            readonly external_id?: (string | null) | number;
            /** @description By default, true */
            readonly webhooks_enabled?: boolean;
            /**
             * @description Goes with `"webhooks_enabled": false`. By default, `manual`
             * @enum {string|null}
             */
            readonly webhooks_disabled_reason?: "manual" | "not_included" | null;
            /** @description By default, true */
            readonly workspace_scope_enabled?: boolean;
            /** @description Events a second, in bursts of up to ten seconds' worth */
            readonly ingest_limit?: number | null;
            /** @description Requests a second, over all its endpoints */
            readonly rate_limit?: number | null;
            /** @description Its events are accepted, and their deliveries wait */
            readonly suspended?: boolean;
            /** @description Your own strings, by name, which its users never see. Replaced whole */
            readonly metadata?: {
                readonly [key: string]: string;
            } | null;
            /** @description Change the profile although there are endpoints */
            readonly force?: boolean;
        };
        readonly UserView: {
            readonly id: string;
            readonly name: string | null;
            readonly email: string | null;
            readonly admin: boolean;
            readonly active: boolean;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly updated_at: string;
        };
        readonly UserSettings: {
            readonly name?: string | null;
            readonly email?: string | null;
            /** @description By default, false */
            readonly admin?: boolean;
            /** @description By default, true */
            readonly active?: boolean;
        };
        readonly CreateKey: {
            readonly name?: string | null;
            /** @description Counts only while its user is an admin too. By default, false */
            readonly admin?: boolean;
            /** @description It may read, but no secret. By default, false */
            readonly read_only?: boolean;
            /** @description Only where the profile demands one for sending again. All, if null or absent */
            readonly scopes?: readonly string[] | null;
            /** @description By default, true */
            readonly active?: boolean;
            readonly user_id: string;
            /** @description An id to keep */
            readonly id?: string;
            /** @description A token to keep */
            readonly token?: string;
            /** @description A token to keep, of which you have only the hash */
            readonly token_sha256?: string;
        };
        readonly CreatedKey: {
            readonly id: string;
            readonly name: string | null;
            readonly user_id: string;
            readonly admin: boolean;
            readonly read_only: boolean;
            readonly scopes: readonly string[] | null;
            readonly active: boolean;
            /** Format: date-time */
            readonly created_at: string;
            /** @description Shown only here. Null if only its hash was given */
            readonly token: string | null;
        };
        readonly KeyView: {
            readonly id: string;
            readonly name: string | null;
            readonly user_id: string;
            readonly admin: boolean;
            readonly read_only: boolean;
            readonly scopes: readonly string[] | null;
            readonly active: boolean;
            /** Format: date-time */
            readonly created_at: string;
        };
        readonly KeySettings: {
            readonly name?: string | null;
            /** @description Counts only while its user is an admin too. By default, false */
            readonly admin?: boolean;
            /** @description It may read, but no secret. By default, false */
            readonly read_only?: boolean;
            /** @description Only where the profile demands one for sending again. All, if null or absent */
            readonly scopes?: readonly string[] | null;
            /** @description By default, true */
            readonly active?: boolean;
        };
        readonly CreateOperatorKey: {
            /** @description Whose it is, or what it is for. The audit log shows it */
            readonly name: string;
            /** @enum {string} */
            readonly role: "admin" | "provisioner" | "support" | "viewer";
        };
        readonly CreatedOperatorKey: {
            /** @description Whose it is, or what it is for. The audit log shows it */
            readonly name: string;
            /** @enum {string} */
            readonly role: "admin" | "provisioner" | "support" | "viewer";
            readonly id: string;
            /** Format: date-time */
            readonly created_at: string;
            /**
             * Format: date-time
             * @description Up to a minute behind
             */
            readonly last_used_at: string | null;
            /** @description Shown only here */
            readonly token: string;
        };
        readonly OperatorKeyView: {
            /** @description Whose it is, or what it is for. The audit log shows it */
            readonly name: string;
            /** @enum {string} */
            readonly role: "admin" | "provisioner" | "support" | "viewer";
            readonly id: string;
            /** Format: date-time */
            readonly created_at: string;
            /**
             * Format: date-time
             * @description Up to a minute behind
             */
            readonly last_used_at: string | null;
        };
        readonly CreateProducerKey: {
            readonly name: string;
            /** @description The ids of those that it may publish to; all, if null or absent. A deleted workspace leaves the list */
            readonly workspaces?: readonly string[] | null;
        };
        readonly CreatedProducerKey: {
            readonly id: string;
            readonly name: string;
            readonly workspaces: readonly string[] | null;
            /** Format: date-time */
            readonly created_at: string;
            /**
             * Format: date-time
             * @description When a producer last sent it, up to a minute behind
             */
            readonly last_used_at: string | null;
            /** @description Shown only here */
            readonly token: string;
        };
        readonly ProducerKeyView: {
            readonly id: string;
            readonly name: string;
            readonly workspaces: readonly string[] | null;
            /** Format: date-time */
            readonly created_at: string;
            /**
             * Format: date-time
             * @description When a producer last sent it, up to a minute behind
             */
            readonly last_used_at: string | null;
        };
        readonly OAuthSettings: {
            /** @description HTTPS, unless it is in an allowed network */
            readonly token_url: string;
            readonly client_id: string;
            /** @description Masked in answers */
            readonly client_secret: string;
            readonly scope?: string | null;
            readonly audience?: string | null;
        };
        readonly TlsSettings: {
            /** @description The client certificate, in PEM */
            readonly cert?: string | null;
            /** @description Its private key, in PEM */
            readonly key?: string | null;
            /** @description The receiver's authority, in PEM */
            readonly ca?: string | null;
        };
        readonly CreateEndpoint: {
            readonly name?: string | null;
            readonly description?: string | null;
            /** @description Names and patterns such as `invoice.*`; empty for all */
            readonly event_types?: readonly string[] | null;
            /** @description A condition on the event's data */
            readonly filter?: string | null;
            /** @description Deliver in the order of acceptance */
            readonly ordered?: boolean;
            /** @description Requests a second; 0.5 is 30 a minute */
            readonly rate_limit?: number | null;
            /** @description Its deliveries wait, and none is lost */
            readonly suspended?: boolean;
            /** @description Your own strings, by name. It is replaced whole */
            readonly metadata?: {
                readonly [key: string]: string;
            } | null;
            /** @description Added to each request. A masked value keeps the stored one */
            readonly headers?: {
                readonly [key: string]: string;
            } | null;
            readonly oauth?: components["schemas"]["OAuthSettings"] | null;
            readonly tls?: components["schemas"]["TlsSettings"] | null;
            /** @description Operator only. A profile other than the workspace's */
            readonly profile?: string | null;
            /** @description Operator only. Do not challenge the URL */
            readonly skip_verification?: boolean;
            /** @example https://example.com/webhooks */
            readonly url: string;
            /**
             * @description `workspace` needs an admin. Fixed at creation
             * @enum {string}
             */
            readonly scope?: "workspace" | "user";
            /**
             * @description Fixed at creation
             * @enum {string}
             */
            readonly signature?: "hmac" | "ed25519";
            /** @description Operator only. Its owner */
            readonly user_id?: string | null;
            /** @description Operator only. The key that created it */
            readonly key_id?: string | null;
            /** @description Operator only. An id to keep */
            readonly id?: string;
            /** @description Operator only. A secret to keep */
            readonly secret?: string;
            /** @description Operator only. Signs beside `secret` */
            readonly previous_secret?: string | null;
            /**
             * Format: date-time
             * @description Operator only. By default, after the profile's overlap
             */
            readonly previous_secret_expires_at?: string | null;
            /**
             * @description Operator only. By default, active
             * @enum {string}
             */
            readonly status?: "active" | "disabled";
            /**
             * @description Operator only. By default, manual
             * @enum {string|null}
             */
            readonly disabled_reason?: "manual" | "failing" | "gone" | null;
            /**
             * Format: date-time
             * @description Operator only. By default, now
             */
            readonly created_at?: string | null;
        };
        readonly LatestDeliveryView: {
            readonly id: string;
            readonly event_type: string;
            /** @enum {string} */
            readonly state: "pending" | "delivering" | "failed" | "succeeded" | "dead" | "cancelled";
            readonly response_status: number | null;
            readonly error_code: string | null;
            readonly error_detail: string | null;
            /** Format: date-time */
            readonly created_at: string;
        };
        readonly CreatedEndpoint: {
            readonly id: string;
            readonly name: string | null;
            readonly description: string;
            readonly url: string;
            /** @enum {string} */
            readonly scope: "workspace" | "user";
            /** @description Its owner, or who created it until they leave */
            readonly user_id: string | null;
            /**
             * @description How the creator of a workspace endpoint has left
             * @enum {string|null}
             */
            readonly creator_left: "deactivated" | "deleted" | null;
            /** @description The key that created a workspace endpoint */
            readonly key_id: string | null;
            /** @description Its own, or else the workspace's */
            readonly profile: string;
            /** @description Empty for all */
            readonly event_types: readonly string[];
            readonly filter: string | null;
            /** @description Why its filter, which still runs, would be refused if it were new */
            readonly filter_problem: string | null;
            readonly ordered: boolean;
            readonly rate_limit: number | null;
            readonly metadata: {
                readonly [key: string]: string;
            };
            /** @enum {string} */
            readonly signature: "hmac" | "ed25519";
            /** @description With `ed25519` */
            readonly public_key: string | null;
            /** @description The values are masked */
            readonly headers: {
                readonly [key: string]: string;
            };
            readonly oauth: components["schemas"]["OAuthSettings"] | null;
            /** @description Masked */
            readonly tls: components["schemas"]["TlsSettings"] | null;
            /** @enum {string} */
            readonly status: "active" | "disabled";
            /** @enum {string|null} */
            readonly disabled_reason: "manual" | "failing" | "gone" | null;
            /** @description Its own suspension */
            readonly suspended: boolean;
            /**
             * @description The widest suspension that holds its deliveries
             * @enum {string|null}
             */
            readonly suspended_by: "installation" | "workspace" | "endpoint" | null;
            /**
             * @description Why an active endpoint gets nothing
             * @enum {string|null}
             */
            readonly blocked_by: "webhooks_disabled" | "workspace_scope_disabled" | "owner_inactive" | "key_deleted" | "key_inactive" | "key_not_admin" | "paused" | null;
            /**
             * Format: date-time
             * @description While rotations overlap: when the last old secret stops signing
             */
            readonly previous_secret_expires_at: string | null;
            readonly latest_delivery: components["schemas"]["LatestDeliveryView"] | null;
            /** @description At an ordered endpoint: the delivery that waits for a retry, and holds back the rest */
            readonly held_up_by: components["schemas"]["LatestDeliveryView"] | null;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly updated_at: string;
            /** @description With `hmac` */
            readonly secret?: string;
        };
        readonly EndpointView: {
            readonly id: string;
            readonly name: string | null;
            readonly description: string;
            readonly url: string;
            /** @enum {string} */
            readonly scope: "workspace" | "user";
            /** @description Its owner, or who created it until they leave */
            readonly user_id: string | null;
            /**
             * @description How the creator of a workspace endpoint has left
             * @enum {string|null}
             */
            readonly creator_left: "deactivated" | "deleted" | null;
            /** @description The key that created a workspace endpoint */
            readonly key_id: string | null;
            /** @description Its own, or else the workspace's */
            readonly profile: string;
            /** @description Empty for all */
            readonly event_types: readonly string[];
            readonly filter: string | null;
            /** @description Why its filter, which still runs, would be refused if it were new */
            readonly filter_problem: string | null;
            readonly ordered: boolean;
            readonly rate_limit: number | null;
            readonly metadata: {
                readonly [key: string]: string;
            };
            /** @enum {string} */
            readonly signature: "hmac" | "ed25519";
            /** @description With `ed25519` */
            readonly public_key: string | null;
            /** @description The values are masked */
            readonly headers: {
                readonly [key: string]: string;
            };
            readonly oauth: components["schemas"]["OAuthSettings"] | null;
            /** @description Masked */
            readonly tls: components["schemas"]["TlsSettings"] | null;
            /** @enum {string} */
            readonly status: "active" | "disabled";
            /** @enum {string|null} */
            readonly disabled_reason: "manual" | "failing" | "gone" | null;
            /** @description Its own suspension */
            readonly suspended: boolean;
            /**
             * @description The widest suspension that holds its deliveries
             * @enum {string|null}
             */
            readonly suspended_by: "installation" | "workspace" | "endpoint" | null;
            /**
             * @description Why an active endpoint gets nothing
             * @enum {string|null}
             */
            readonly blocked_by: "webhooks_disabled" | "workspace_scope_disabled" | "owner_inactive" | "key_deleted" | "key_inactive" | "key_not_admin" | "paused" | null;
            /**
             * Format: date-time
             * @description While rotations overlap: when the last old secret stops signing
             */
            readonly previous_secret_expires_at: string | null;
            readonly latest_delivery: components["schemas"]["LatestDeliveryView"] | null;
            /** @description At an ordered endpoint: the delivery that waits for a retry, and holds back the rest */
            readonly held_up_by: components["schemas"]["LatestDeliveryView"] | null;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly updated_at: string;
        };
        readonly UpdateEndpoint: {
            readonly name?: string | null;
            readonly description?: string | null;
            /** @description Names and patterns such as `invoice.*`; empty for all */
            readonly event_types?: readonly string[] | null;
            /** @description A condition on the event's data */
            readonly filter?: string | null;
            /** @description Deliver in the order of acceptance */
            readonly ordered?: boolean;
            /** @description Requests a second; 0.5 is 30 a minute */
            readonly rate_limit?: number | null;
            /** @description Its deliveries wait, and none is lost */
            readonly suspended?: boolean;
            /** @description Your own strings, by name. It is replaced whole */
            readonly metadata?: {
                readonly [key: string]: string;
            } | null;
            /** @description Added to each request. A masked value keeps the stored one */
            readonly headers?: {
                readonly [key: string]: string;
            } | null;
            readonly oauth?: components["schemas"]["OAuthSettings"] | null;
            readonly tls?: components["schemas"]["TlsSettings"] | null;
            /** @description Operator only. A profile other than the workspace's */
            readonly profile?: string | null;
            /** @description Operator only. Do not challenge the URL */
            readonly skip_verification?: boolean;
            /** @description Another origin needs `headers`, `oauth` and `tls` again, unmasked */
            readonly url?: string;
            /** @enum {string} */
            readonly status?: "active" | "disabled";
        };
        readonly VerificationKey: {
            /** @description With `hmac` */
            readonly secret?: string;
            /** @description With `ed25519` */
            readonly public_key?: string;
        };
        readonly RotationRequest: {
            /**
             * @description How long the present secret goes on signing; by default, the profile's overlap. `0s` revokes all old secrets at once
             * @example 1h
             */
            readonly overlap?: string | null;
            /** @description A secret of your own; by default, a random one */
            readonly secret?: string | null;
        };
        readonly Rotation: {
            /** @description With `hmac` */
            readonly secret?: string;
            /** @description With `ed25519` */
            readonly public_key?: string;
            /**
             * Format: date-time
             * @description When the newest of the old secrets stops signing
             */
            readonly previous_secret_expires_at: string;
        };
        readonly SecretView: {
            readonly id: string;
            readonly current: boolean;
            /** @description The last four characters of the secret or public key, before any `=`. Null if it is short */
            readonly ending: string | null;
            /**
             * Format: date-time
             * @description When an old one stops signing
             */
            readonly expires_at: string | null;
        };
        readonly SecretList: {
            /** @description The current one, then the old ones, newest first */
            readonly data: readonly components["schemas"]["SecretView"][];
        };
        readonly AuditActor: {
            /** @enum {string} */
            readonly type: "operator" | "key" | "portal" | "system";
            /** @description The user whose rights were used */
            readonly user_id: string | null;
            readonly key_id: string | null;
        };
        readonly AuditParty: {
            /** @enum {string} */
            readonly type: "user" | "key" | "endpoint" | "workspace" | "job" | "operator_key" | "producer_key" | "profile" | "source" | "installation";
            readonly id: string;
            /** @description Its present name, or its last */
            readonly name: string | null;
            readonly deleted: boolean;
        };
        readonly AuditChange: {
            /** @example rate_limit */
            readonly field: string;
            /** @description `********` stands for one that is not shown */
            readonly from: (string | null) | number | boolean | readonly string[];
            /** @description `********` stands for one that is not shown */
            readonly to: (string | null) | number | boolean | readonly string[];
            /** @description The values were long, and are cut to where they differ */
            readonly shortened?: boolean;
        };
        readonly AuditDetails: {
            /** @description The origin of the endpoint's URL */
            readonly url?: string;
            /** @description The fields that the change or the selection gave */
            readonly fields?: readonly string[];
            /** @enum {string} */
            readonly status?: "active" | "disabled";
            readonly suspended?: boolean;
            /** @description Why it was turned off, or how its creator left */
            readonly reason?: string;
            /** @description As the rotation asked for it */
            readonly overlap?: string;
            /**
             * Format: date-time
             * @description When the replaced secret was to stop signing
             */
            readonly previous_secret_expires_at?: string;
            /** @description The secrets that were revoked */
            readonly secret_ids?: readonly string[];
            /** @description Of what was deleted */
            readonly name?: string | null;
            /** @description Of the job that was cancelled */
            readonly kind?: string;
            /** @description That the job is about */
            readonly endpoint_id?: string;
            /** @description How many a job acted on */
            readonly events?: number;
            /** @description How many an import added */
            readonly users?: number;
            /** @description How many an import added */
            readonly keys?: number;
            /** @description How many an import added */
            readonly endpoints?: number;
            /** @description How many refusals, messages or secrets */
            readonly count?: number;
            /** @description Of the portal link */
            readonly read_only?: boolean;
            /** @description How many `changes` of a profile are not listed */
            readonly more_changes?: number;
            readonly user_id?: string;
            /** @description The admin who acted on behalf of the user */
            readonly acting_admin?: string;
        };
        readonly AuditEntryView: {
            readonly id: string;
            /** @description Its id. Null for the installation's entries */
            readonly workspace: string | null;
            /** @example endpoint.updated */
            readonly action: string;
            readonly actor: components["schemas"]["AuditActor"];
            /** @description Who did it. Null for the operator and the system */
            readonly by: components["schemas"]["AuditParty"] | null;
            /** @description For whom an admin or the operator acted */
            readonly on_behalf_of: components["schemas"]["AuditParty"] | null;
            /** @description The key that it was done with. Only the operator is told of an operator key */
            readonly key: components["schemas"]["AuditParty"] | null;
            /** @description The id of what it is about, or the name of a profile or a source */
            readonly target_id: string;
            readonly target: components["schemas"]["AuditParty"];
            /** @description The target's owner, or its creator who left */
            readonly user: components["schemas"]["AuditParty"] | null;
            readonly changes: readonly components["schemas"]["AuditChange"][];
            readonly details: components["schemas"]["AuditDetails"];
            /** Format: date-time */
            readonly created_at: string;
        };
        readonly Resealing: {
            /** @description Of the key that this process encrypts with */
            readonly key_id: string;
            readonly resealed: number;
            /** @description Sealed with a key that this process lacks */
            readonly unreadable: number;
            /** @description Readable, but still under another key: call again */
            readonly remaining: number;
        };
        readonly ImportedUser: {
            readonly name?: string | null;
            readonly email?: string | null;
            /** @description By default, false */
            readonly admin?: boolean;
            /** @description By default, true */
            readonly active?: boolean;
            readonly id: string;
        };
        readonly ImportedWorkspace: {
            /** @description By default, its id */
            readonly name?: string;
            /** @description By default, `standard` */
            readonly profile?: string;
            /** @description Your own id for it, for envelopes that carry one */
            readonly external_id?: (string | null) | number;
            /** @description By default, true */
            readonly webhooks_enabled?: boolean;
            /**
             * @description Goes with `"webhooks_enabled": false`. By default, `manual`
             * @enum {string|null}
             */
            readonly webhooks_disabled_reason?: "manual" | "not_included" | null;
            /** @description By default, true */
            readonly workspace_scope_enabled?: boolean;
            /** @description Events a second, in bursts of up to ten seconds' worth */
            readonly ingest_limit?: number | null;
            /** @description Requests a second, over all its endpoints */
            readonly rate_limit?: number | null;
            /** @description Its events are accepted, and their deliveries wait */
            readonly suspended?: boolean;
            /** @description Your own strings, by name, which its users never see. Replaced whole */
            readonly metadata?: {
                readonly [key: string]: string;
            } | null;
            readonly id: string;
            readonly users?: readonly components["schemas"]["ImportedUser"][];
            /** @description Each needs `token` or `token_sha256` */
            readonly keys?: readonly components["schemas"]["CreateKey"][];
            /** @description Each needs `id` and `secret` */
            readonly endpoints?: readonly components["schemas"]["CreateEndpoint"][];
        };
        readonly ImportRequest: {
            readonly workspaces: readonly components["schemas"]["ImportedWorkspace"][];
            /** @description Check and count, but change nothing */
            readonly dry_run?: boolean;
            /** @description Create again what an earlier import brought and was deleted since */
            readonly restore_deleted?: boolean;
        };
        readonly ImportCount: {
            readonly created: number;
            /** @description There already, and left as they are */
            readonly existing: number;
            /** @description Deleted since an earlier import, and left so. Absent for none */
            readonly deleted?: number;
        };
        readonly ImportReport: {
            readonly dry_run: boolean;
            readonly workspaces: components["schemas"]["ImportCount"];
            readonly users: components["schemas"]["ImportCount"];
            readonly keys: components["schemas"]["ImportCount"];
            readonly endpoints: components["schemas"]["ImportCount"];
        };
        readonly DeliveryView: {
            readonly id: string;
            readonly endpoint_id: string;
            readonly event_id: string;
            /** @description The event's id on the wire. It is `event_id`, unless each recipient gets their own */
            readonly message_id: string;
            readonly event_type: string;
            /** @description The event's */
            readonly reference: string | null;
            /** @enum {string} */
            readonly state: "pending" | "delivering" | "failed" | "succeeded" | "dead" | "cancelled";
            readonly attempt_count: number;
            /** Format: date-time */
            readonly next_attempt_at: string | null;
            /** @enum {string|null} */
            readonly waiting_for: "rate_limit" | "pause" | "order" | "retry_after" | "suspension" | null;
            /** @enum {string|null} */
            readonly dead_reason: "retries_exhausted" | "expired" | "gone" | "backlog_full" | "lost" | null;
            /** @description If it is dead or cancelled: the id of the delivery that got its event to the endpoint after all */
            readonly made_good_by: string | null;
            /** @description Of the last attempt */
            readonly response_status: number | null;
            /** @description Of the last attempt */
            readonly error_code: string | null;
            /** @description Of the last attempt */
            readonly error_detail: string | null;
            readonly redelivery: boolean;
            readonly test: boolean;
            /** @description Its body and the replies to it are gone for good */
            readonly erased: boolean;
            /** @description Its event was taken back, and is not sent again */
            readonly withdrawn: boolean;
            /** Format: date-time */
            readonly created_at: string;
        };
        readonly StatsBucket: {
            /** Format: date-time */
            readonly start: string;
            readonly succeeded: number;
            /** @description Waiting to retry, or given up */
            readonly failed: number;
            readonly pending: number;
            readonly cancelled: number;
        };
        readonly StatsView: {
            /** @description A bucket in which the clock is changed can be longer or shorter */
            readonly bucket_ms: number;
            readonly data: readonly components["schemas"]["StatsBucket"][];
        };
        readonly AttemptView: {
            readonly number: number;
            /** Format: date-time */
            readonly started_at: string;
            /** @description Null while it is open, or if it was interrupted */
            readonly duration_ms: number | null;
            readonly request_headers: {
                readonly [key: string]: string;
            };
            readonly response_status: number | null;
            readonly response_excerpt: string | null;
            readonly error_code: string | null;
            readonly error_detail: string | null;
        };
        readonly DeliveryDetail: {
            readonly id: string;
            readonly endpoint_id: string;
            readonly event_id: string;
            /** @description The event's id on the wire. It is `event_id`, unless each recipient gets their own */
            readonly message_id: string;
            readonly event_type: string;
            /** @description The event's */
            readonly reference: string | null;
            /** @enum {string} */
            readonly state: "pending" | "delivering" | "failed" | "succeeded" | "dead" | "cancelled";
            readonly attempt_count: number;
            /** Format: date-time */
            readonly next_attempt_at: string | null;
            /** @enum {string|null} */
            readonly waiting_for: "rate_limit" | "pause" | "order" | "retry_after" | "suspension" | null;
            /** @enum {string|null} */
            readonly dead_reason: "retries_exhausted" | "expired" | "gone" | "backlog_full" | "lost" | null;
            /** @description If it is dead or cancelled: the id of the delivery that got its event to the endpoint after all */
            readonly made_good_by: string | null;
            /** @description Of the last attempt */
            readonly response_status: number | null;
            /** @description Of the last attempt */
            readonly error_code: string | null;
            /** @description Of the last attempt */
            readonly error_detail: string | null;
            readonly redelivery: boolean;
            readonly test: boolean;
            /** @description Its body and the replies to it are gone for good */
            readonly erased: boolean;
            /** @description Its event was taken back, and is not sent again */
            readonly withdrawn: boolean;
            /** Format: date-time */
            readonly created_at: string;
            /** @description The bytes sent. Null for a withdrawn event that the endpoint had not received */
            readonly body: string | null;
            /** @description The body and the replies are not for this caller: a viewer, or an admin where the event was for its recipients only */
            readonly withheld: boolean;
            readonly attempts: readonly components["schemas"]["AttemptView"][];
        };
        readonly EventView: {
            readonly id: string;
            readonly type: string;
            readonly reference: string | null;
            readonly recipients: readonly string[];
            /** @enum {string} */
            readonly audience: "all" | "recipients";
            /** @description Of the key that published it. Only the operator is told */
            readonly producer_key_id: string | null;
            /** @description The source that it was read from. Only the operator is told */
            readonly source: string | null;
            /** @enum {string} */
            readonly outcome: "held" | "collapsed" | "retracted" | "routed" | "set_aside" | "erased" | "withdrawn";
            /** @description The id of the event that it went out as */
            readonly collapsed_into: string | null;
            /** @description Why it was set aside */
            readonly reason: string | null;
            /** @description Its content is gone for good */
            readonly erased: boolean;
            /** Format: date-time */
            readonly occurred_at: string;
            /** Format: date-time */
            readonly accepted_at: string;
        };
        readonly EventAtEndpoint: {
            readonly endpoint_id: string;
            readonly delivery: components["schemas"]["DeliveryView"] | null;
            /**
             * @description Why there is no delivery
             * @enum {string|null}
             */
            readonly reason: "not_routed" | "test_event" | "created_later" | "not_a_recipient" | "recipients_only" | "filtered" | "expired" | "not_subscribed" | null;
            /** @description With `not_subscribed`: it would get the type, were that not explicit */
            readonly needs_name: boolean;
        };
        readonly EventDetailView: {
            readonly id: string;
            readonly type: string;
            readonly reference: string | null;
            readonly recipients: readonly string[];
            /** @enum {string} */
            readonly audience: "all" | "recipients";
            /** @description Of the key that published it. Only the operator is told */
            readonly producer_key_id: string | null;
            /** @description The source that it was read from. Only the operator is told */
            readonly source: string | null;
            /** @enum {string} */
            readonly outcome: "held" | "collapsed" | "retracted" | "routed" | "set_aside" | "erased" | "withdrawn";
            /** @description The id of the event that it went out as */
            readonly collapsed_into: string | null;
            /** @description Why it was set aside */
            readonly reason: string | null;
            /** @description Its content is gone for good */
            readonly erased: boolean;
            /** Format: date-time */
            readonly occurred_at: string;
            /** Format: date-time */
            readonly accepted_at: string;
            /** @description As it was published, with no additions. Null if it was withdrawn, retracted or erased, is for its recipients only, or is no longer known; and for a viewer */
            readonly data: {
                readonly [key: string]: unknown;
            } | null;
            readonly endpoints: readonly components["schemas"]["EventAtEndpoint"][];
        };
        readonly RetryRequest: {
            /** @description Refuse with 409 if this would make a copy: the endpoint has had the event, or another delivery of it is on its way */
            readonly if_missing?: boolean;
        };
        readonly RetriedDelivery: {
            readonly id: string;
            readonly endpoint_id: string;
            readonly event_id: string;
            /** @description The event's id on the wire. It is `event_id`, unless each recipient gets their own */
            readonly message_id: string;
            readonly event_type: string;
            /** @description The event's */
            readonly reference: string | null;
            /** @enum {string} */
            readonly state: "pending" | "delivering" | "failed" | "succeeded" | "dead" | "cancelled";
            readonly attempt_count: number;
            /** Format: date-time */
            readonly next_attempt_at: string | null;
            /** @enum {string|null} */
            readonly waiting_for: "rate_limit" | "pause" | "order" | "retry_after" | "suspension" | null;
            /** @enum {string|null} */
            readonly dead_reason: "retries_exhausted" | "expired" | "gone" | "backlog_full" | "lost" | null;
            /** @description If it is dead or cancelled: the id of the delivery that got its event to the endpoint after all */
            readonly made_good_by: string | null;
            /** @description Of the last attempt */
            readonly response_status: number | null;
            /** @description Of the last attempt */
            readonly error_code: string | null;
            /** @description Of the last attempt */
            readonly error_detail: string | null;
            readonly redelivery: boolean;
            readonly test: boolean;
            /** @description Its body and the replies to it are gone for good */
            readonly erased: boolean;
            /** @description Its event was taken back, and is not sent again */
            readonly withdrawn: boolean;
            /** Format: date-time */
            readonly created_at: string;
            /** @description Of the attempt that this call asked for */
            readonly attempt_number: number;
        };
        readonly TestResult: {
            readonly number: number;
            /** Format: date-time */
            readonly started_at: string;
            /** @description Null while it is open, or if it was interrupted */
            readonly duration_ms: number | null;
            readonly request_headers: {
                readonly [key: string]: string;
            };
            readonly response_status: number | null;
            readonly response_excerpt: string | null;
            readonly error_code: string | null;
            readonly error_detail: string | null;
            readonly succeeded: boolean;
            readonly delivery_id: string;
            readonly event_id: string;
            /** @description Whether the endpoint's filter would have let this data through; null if it has none */
            readonly filter_matched: boolean | null;
        };
        readonly RecoveryRequest: {
            /** @description Names or patterns */
            readonly event_types?: readonly string[];
            /**
             * Format: date-time
             * @description Accepted at or after this time
             */
            readonly since?: string;
            readonly event_ids?: readonly string[];
            readonly reference?: string;
            /** @description A user's id */
            readonly recipient?: string;
            /** @description Of the key that published them */
            readonly producer_key_id?: string;
            /** @description Count the events, and change nothing */
            readonly dry_run?: boolean;
            /**
             * Format: date-time
             * @description Accepted before this time; by default, now
             */
            readonly until?: string | null;
        };
        readonly SampledEvent: {
            readonly workspace: string;
            readonly id: string;
            readonly type: string;
            /** Format: date-time */
            readonly accepted_at: string;
        };
        readonly DryRunView: {
            /** @description Events in the log */
            readonly total: number;
            /** @description The job would also look for events that have yet to reach the log, or have left it */
            readonly may_find_more: boolean;
            /**
             * Format: date-time
             * @description It counted events accepted before this. Give it as `until` to act on no later one
             */
            readonly until: string;
            /** @description The newest ten */
            readonly sample: readonly components["schemas"]["SampledEvent"][];
        };
        readonly RecoveryView: {
            readonly id: string;
            /** @enum {string} */
            readonly kind: "recovery";
            /** @description Its own id, unless it is this endpoint's part of the operator's job */
            readonly job_id: string;
            readonly endpoint_id: string;
            /** @enum {string} */
            readonly state: "running" | "completed" | "cancelled";
            /** Format: date-time */
            readonly since: string;
            /** Format: date-time */
            readonly until: string;
            /** @description Events to send again */
            readonly total: number;
            /** @description Of those, handed over for delivery */
            readonly queued: number;
            /** @description The same, by the name that every job has for it */
            readonly done: number;
            readonly succeeded: number;
            /** @description Not through yet, and still being retried */
            readonly retrying: number;
            /** @description Given up or cancelled */
            readonly failed: number;
            /** Format: date-time */
            readonly created_at: string;
            /**
             * Format: date-time
             * @description Set if `since` is before it: what had ended by then had left the log
             */
            readonly retention_cutoff: string | null;
            /** @description Says in words that it reaches back past retention */
            readonly warning: string | null;
        };
        readonly MissedView: {
            /** @description Events that a recovery would send */
            readonly total: number;
            /** @description There were too many failures to look at each, so `total` may be too low */
            readonly may_find_more: boolean;
            /**
             * Format: date-time
             * @description A recovery from this time takes them all
             */
            readonly since: string | null;
        };
        readonly OperatorSelectionInput: {
            /** @description Names or patterns */
            readonly event_types?: readonly string[];
            /**
             * Format: date-time
             * @description Accepted at or after this time
             */
            readonly since?: string;
            /**
             * Format: date-time
             * @description Accepted before this time
             */
            readonly until?: string;
            readonly event_ids?: readonly string[];
            readonly reference?: string;
            /** @description A user's id */
            readonly recipient?: string;
            /** @description Of the key that published them */
            readonly producer_key_id?: string;
            /** @description Count the events, and change nothing */
            readonly dry_run?: boolean;
            /** @description Their ids. By default, all */
            readonly workspaces?: readonly string[];
            /** @description The name of the source that they were read from */
            readonly source?: string;
        };
        readonly LeftCounts: {
            /** @description Their endpoint is turned off */
            readonly left_disabled: number;
            /** @description Their endpoint is blocked */
            readonly left_blocked: number;
        };
        readonly RecoveryDryRunView: {
            /** @description Events in the log */
            readonly total: number;
            /** @description The job would also look for events that have yet to reach the log, or have left it */
            readonly may_find_more: boolean;
            /**
             * Format: date-time
             * @description It counted events accepted before this. Give it as `until` to act on no later one
             */
            readonly until: string;
            /** @description The newest ten */
            readonly sample: readonly components["schemas"]["SampledEvent"][];
            readonly counts: components["schemas"]["LeftCounts"];
        };
        readonly JobView: {
            readonly id: string;
            /** @enum {string} */
            readonly kind: "erasure" | "withdrawal" | "recovery" | "replay" | "retry_waiting";
            /** @enum {string} */
            readonly state: "running" | "completed" | "failed" | "cancelled";
            /** @description It can change until the job is completed */
            readonly total: number;
            readonly done: number;
            /** @description Figures of the job's own kind, by name */
            readonly counts: {
                readonly [key: string]: unknown;
            };
            /** @description Why it failed */
            readonly reason: string | null;
            /** @description If it is about one endpoint */
            readonly endpoint_id: string | null;
            /** @description Null if it was started for the whole installation */
            readonly workspace: string | null;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly ended_at: string | null;
        };
        readonly ReplayInput: {
            /** @description Names or patterns */
            readonly event_types?: readonly string[];
            /**
             * Format: date-time
             * @description Accepted at or after this time
             */
            readonly since?: string;
            /**
             * Format: date-time
             * @description Accepted before this time
             */
            readonly until?: string;
            readonly event_ids?: readonly string[];
            readonly reference?: string;
            /** @description A user's id */
            readonly recipient?: string;
            /** @description Of the key that published them */
            readonly producer_key_id?: string;
            /** @description Count the events, and change nothing */
            readonly dry_run?: boolean;
            /**
             * @description By default `missing`: leave out what the endpoint has had, or is on its way to it
             * @enum {string}
             */
            readonly only?: "missing" | "all";
        };
        readonly ReplayDryRunView: {
            /** @description Events that would be sent */
            readonly total: number;
            /** @description The count was cut short, so the job may send more */
            readonly may_find_more: boolean;
            /**
             * Format: date-time
             * @description It counted events accepted before this. Give it as `until` to act on no later one
             */
            readonly until: string;
            /** @description Selected events that would not be sent, by the reason */
            readonly counts: {
                readonly [key: string]: unknown;
            };
            /** @description The first ten that would be sent */
            readonly sample: readonly components["schemas"]["SampledEvent"][];
        };
        readonly SelectionInput: {
            /** @description Names or patterns */
            readonly event_types?: readonly string[];
            /**
             * Format: date-time
             * @description Accepted at or after this time
             */
            readonly since?: string;
            /**
             * Format: date-time
             * @description Accepted before this time
             */
            readonly until?: string;
            readonly event_ids?: readonly string[];
            readonly reference?: string;
            /** @description A user's id */
            readonly recipient?: string;
            /** @description Of the key that published them */
            readonly producer_key_id?: string;
            /** @description Count the events, and change nothing */
            readonly dry_run?: boolean;
        };
        readonly ReceiptView: {
            readonly workspace: string;
            readonly endpoint_id: string;
            readonly event_id: string;
            readonly event_type: string;
            readonly delivery_id: string;
        };
        readonly JobDetail: {
            readonly id: string;
            /** @enum {string} */
            readonly kind: "erasure" | "withdrawal" | "recovery" | "replay" | "retry_waiting";
            /** @enum {string} */
            readonly state: "running" | "completed" | "failed" | "cancelled";
            /** @description It can change until the job is completed */
            readonly total: number;
            readonly done: number;
            /** @description Figures of the job's own kind, by name */
            readonly counts: {
                readonly [key: string]: unknown;
            };
            /** @description Why it failed */
            readonly reason: string | null;
            /** @description If it is about one endpoint */
            readonly endpoint_id: string | null;
            /** @description Null if it was started for the whole installation */
            readonly workspace: string | null;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly ended_at: string | null;
            /** @description Of a withdrawal: the first 100 of who had already got which event */
            readonly received?: readonly components["schemas"]["ReceiptView"][];
        };
        readonly Connections: {
            readonly broker: boolean;
            readonly database: boolean;
        };
        readonly PartitionView: {
            readonly partition: number;
            /** @description The process that holds it */
            readonly fanout: string | null;
            /** @description The process that holds it */
            readonly delivery: string | null;
            /** @description Messages that fan-out has yet to read */
            readonly unread_events: number;
            readonly open_packs: number;
            /** @description Deliveries in the endpoints' queues */
            readonly queued: number;
            readonly queued_endpoints: number;
        };
        readonly BrokerView: {
            readonly version: string;
            readonly storage_bytes: number;
            readonly storage_limit_bytes: number | null;
            /** @description How far back the streams' history is whole */
            readonly history_seconds: number;
            /** @description How much further it would reach with more storage */
            readonly history_missing_seconds: number;
            readonly partitions: readonly components["schemas"]["PartitionView"][];
        };
        readonly LogView: {
            readonly lag_messages: number;
            readonly lag_seconds: number;
            readonly set_aside: number;
            readonly notices_waiting: number;
        };
        readonly SourceLagView: {
            readonly name: string;
            /** @description Messages that are not acked yet. Null if there is a `fault` */
            readonly lag: number | null;
            /** @description The age of the oldest of them */
            readonly lag_seconds: number | null;
            /** @description Those of them that have been read, and wait to be stored */
            readonly waiting: number | null;
            /** @description Why it cannot be read */
            readonly fault: string | null;
        };
        readonly StatusView: {
            /** @description Whether the whole installation is */
            readonly suspended: boolean;
            /** @description What this replica reaches */
            readonly connections: components["schemas"]["Connections"];
            /** @description Storage, and each partition's holders and backlog */
            readonly broker: components["schemas"]["BrokerView"] | null;
            /** @description How far the delivery log is behind */
            readonly log: components["schemas"]["LogView"] | null;
            /** @description How far each source is behind */
            readonly sources: readonly components["schemas"]["SourceLagView"][];
            /** @description Refused events that nobody was told of */
            readonly refusals_kept: number;
        };
        readonly SuspensionView: {
            readonly suspended: boolean;
        };
        readonly SetAsideView: {
            readonly stream: string;
            readonly sequence: number;
            readonly reason: string;
            /** Format: date-time */
            readonly set_aside_at: string;
        };
        readonly RetriedView: {
            /** @description Messages handed back. One that fails again is set aside anew */
            readonly retried: number;
            /** @description Messages that still cannot be read, and stay set aside */
            readonly left: number;
        };
        readonly FailureView: {
            /**
             * Format: date-time
             * @description The first failure since its last success
             */
            readonly since: string;
            /** Format: date-time */
            readonly latest_at: string;
            /** @description Of the latest */
            readonly error_code: string;
        };
        readonly EndpointWithHealth: {
            readonly id: string;
            readonly name: string | null;
            readonly description: string;
            readonly url: string;
            /** @enum {string} */
            readonly scope: "workspace" | "user";
            /** @description Its owner, or who created it until they leave */
            readonly user_id: string | null;
            /**
             * @description How the creator of a workspace endpoint has left
             * @enum {string|null}
             */
            readonly creator_left: "deactivated" | "deleted" | null;
            /** @description The key that created a workspace endpoint */
            readonly key_id: string | null;
            /** @description Its own, or else the workspace's */
            readonly profile: string;
            /** @description Empty for all */
            readonly event_types: readonly string[];
            readonly filter: string | null;
            /** @description Why its filter, which still runs, would be refused if it were new */
            readonly filter_problem: string | null;
            readonly ordered: boolean;
            readonly rate_limit: number | null;
            readonly metadata: {
                readonly [key: string]: string;
            };
            /** @enum {string} */
            readonly signature: "hmac" | "ed25519";
            /** @description With `ed25519` */
            readonly public_key: string | null;
            /** @description The values are masked */
            readonly headers: {
                readonly [key: string]: string;
            };
            readonly oauth: components["schemas"]["OAuthSettings"] | null;
            /** @description Masked */
            readonly tls: components["schemas"]["TlsSettings"] | null;
            /** @enum {string} */
            readonly status: "active" | "disabled";
            /** @enum {string|null} */
            readonly disabled_reason: "manual" | "failing" | "gone" | null;
            /** @description Its own suspension */
            readonly suspended: boolean;
            /**
             * @description The widest suspension that holds its deliveries
             * @enum {string|null}
             */
            readonly suspended_by: "installation" | "workspace" | "endpoint" | null;
            /**
             * @description Why an active endpoint gets nothing
             * @enum {string|null}
             */
            readonly blocked_by: "webhooks_disabled" | "workspace_scope_disabled" | "owner_inactive" | "key_deleted" | "key_inactive" | "key_not_admin" | "paused" | null;
            /**
             * Format: date-time
             * @description While rotations overlap: when the last old secret stops signing
             */
            readonly previous_secret_expires_at: string | null;
            readonly latest_delivery: components["schemas"]["LatestDeliveryView"] | null;
            /** @description At an ordered endpoint: the delivery that waits for a retry, and holds back the rest */
            readonly held_up_by: components["schemas"]["LatestDeliveryView"] | null;
            /** Format: date-time */
            readonly created_at: string;
            /** Format: date-time */
            readonly updated_at: string;
            /** @description All that is wrong with it. Empty if it is healthy */
            readonly health: readonly ("failing" | "paused" | "backlogged" | "disabled")[];
            /** @description While it is failing */
            readonly failure: components["schemas"]["FailureView"] | null;
            /** @description Its unfinished deliveries */
            readonly waiting: number;
            /** @description Its id */
            readonly workspace: string;
        };
        readonly EventWithWorkspace: {
            readonly id: string;
            readonly type: string;
            readonly reference: string | null;
            readonly recipients: readonly string[];
            /** @enum {string} */
            readonly audience: "all" | "recipients";
            /** @description Of the key that published it. Only the operator is told */
            readonly producer_key_id: string | null;
            /** @description The source that it was read from. Only the operator is told */
            readonly source: string | null;
            /** @enum {string} */
            readonly outcome: "held" | "collapsed" | "retracted" | "routed" | "set_aside" | "erased" | "withdrawn";
            /** @description The id of the event that it went out as */
            readonly collapsed_into: string | null;
            /** @description Why it was set aside */
            readonly reason: string | null;
            /** @description Its content is gone for good */
            readonly erased: boolean;
            /** Format: date-time */
            readonly occurred_at: string;
            /** Format: date-time */
            readonly accepted_at: string;
            /** @description Its id */
            readonly workspace: string;
        };
        readonly UsageView: {
            /** @description Its id */
            readonly workspace: string;
            /**
             * Format: date-time
             * @description Of the bucket. The first can begin before `since`
             */
            readonly start: string;
            /** @description Accepted in the bucket */
            readonly events: number;
            /** @description Made in the bucket */
            readonly deliveries: number;
            /** @description Of those deliveries, so far */
            readonly attempts: number;
            /** @description Of those deliveries, so far */
            readonly succeeded: number;
            /** @description Of those deliveries, so far */
            readonly dead: number;
        };
        readonly OverviewBucket: {
            /** Format: date-time */
            readonly start: string;
            readonly succeeded: number;
            /** @description Waiting to retry, or given up */
            readonly failed: number;
            readonly pending: number;
            readonly cancelled: number;
            readonly events: number;
            /** @description Of the deliveries that were made in it */
            readonly attempts: number;
            /** @description Those of `failed` that were given up */
            readonly dead: number;
        };
        readonly BacklogView: {
            /** @description Waiting for a first attempt, or in the middle of one */
            readonly pending: number;
            /** @description Waiting for a retry */
            readonly retrying: number;
        };
        readonly TroubleCounts: {
            readonly failing: number;
            readonly paused: number;
            readonly backlogged: number;
            /** @description By Hookjet, and last changed within a week */
            readonly disabled: number;
        };
        readonly TroubledEndpoint: {
            /** @description Its id */
            readonly workspace: string;
            readonly workspace_name: string;
            readonly id: string;
            readonly name: string | null;
            readonly url: string;
            /** @enum {string} */
            readonly status: "active" | "disabled";
            /** @enum {string|null} */
            readonly disabled_reason: "manual" | "failing" | "gone" | null;
            /** @description All that is wrong with it. Empty if it is healthy */
            readonly health: readonly ("failing" | "paused" | "backlogged" | "disabled")[];
            /** @description While it is failing */
            readonly failure: components["schemas"]["FailureView"] | null;
            /** @description Its unfinished deliveries */
            readonly waiting: number;
        };
        readonly TroubledWorkspace: {
            /** @description Its id */
            readonly workspace: string;
            readonly workspace_name: string;
            /** @description Its endpoints' troubles, its own suspension, and events refused in the period */
            readonly reasons: readonly ("failing" | "paused" | "backlogged" | "disabled" | "suspended" | "refusals")[];
        };
        readonly AttentionView: {
            /** @description Of endpoints */
            readonly counts: components["schemas"]["TroubleCounts"];
            /** @description A count that has reached this may be higher */
            readonly counted_up_to: number;
            /** @description Up to ten, with the newest of each trouble */
            readonly endpoints: readonly components["schemas"]["TroubledEndpoint"][];
            /** @description Up to ten, those with most reasons first */
            readonly workspaces: readonly components["schemas"]["TroubledWorkspace"][];
        };
        readonly ExistenceView: {
            readonly workspace: boolean;
            readonly endpoint: boolean;
            readonly event: boolean;
        };
        readonly OverviewView: {
            readonly period: string;
            readonly bucket_ms: number;
            /** @description Oldest first. The last is still running */
            readonly data: readonly components["schemas"]["OverviewBucket"][];
            /** @description The deliveries that are unfinished now */
            readonly backlog: components["schemas"]["BacklogView"];
            readonly attention: components["schemas"]["AttentionView"];
            /** @description Whether there is any yet */
            readonly has: components["schemas"]["ExistenceView"];
        };
        readonly FoundWorkspace: {
            readonly id: string;
            readonly name: string;
            readonly profile: string;
            readonly suspended: boolean;
        };
        readonly FoundEvent: {
            /** @description Its id */
            readonly workspace: string;
            readonly workspace_name: string;
            readonly id: string;
            readonly type: string;
            readonly reference: string | null;
            readonly recipients: readonly string[];
            /** @enum {string} */
            readonly audience: "all" | "recipients";
            /** @description Of the key that published it. Only the operator is told */
            readonly producer_key_id: string | null;
            /** @description The source that it was read from. Only the operator is told */
            readonly source: string | null;
            /** @enum {string} */
            readonly outcome: "held" | "collapsed" | "retracted" | "routed" | "set_aside" | "erased" | "withdrawn";
            /** @description The id of the event that it went out as */
            readonly collapsed_into: string | null;
            /** @description Why it was set aside */
            readonly reason: string | null;
            /** @description Its content is gone for good */
            readonly erased: boolean;
            /** Format: date-time */
            readonly occurred_at: string;
            /** Format: date-time */
            readonly accepted_at: string;
        };
        readonly FoundDelivery: {
            /** @description Its id */
            readonly workspace: string;
            readonly workspace_name: string;
            readonly id: string;
            readonly endpoint_id: string;
            readonly event_id: string;
            /** @description The event's id on the wire */
            readonly message_id: string;
            readonly event_type: string;
            /** @enum {string} */
            readonly state: "pending" | "delivering" | "failed" | "succeeded" | "dead" | "cancelled";
            /** Format: date-time */
            readonly created_at: string;
        };
        readonly EndpointSummary: {
            /** @description Its id */
            readonly workspace: string;
            readonly workspace_name: string;
            readonly id: string;
            readonly name: string | null;
            readonly url: string;
            /** @enum {string} */
            readonly status: "active" | "disabled";
            /** @enum {string|null} */
            readonly disabled_reason: "manual" | "failing" | "gone" | null;
        };
        readonly SearchView: {
            /** @description The closest first */
            readonly workspaces: readonly components["schemas"]["FoundWorkspace"][];
            /** @description Newest first */
            readonly events: readonly components["schemas"]["FoundEvent"][];
            readonly deliveries: readonly components["schemas"]["FoundDelivery"][];
            readonly endpoints: readonly components["schemas"]["EndpointSummary"][];
            readonly refusals: readonly components["schemas"]["RefusalView"][];
            /** @description The lists that were cut off at 20 */
            readonly more: readonly ("workspaces" | "events" | "deliveries" | "endpoints" | "refusals")[];
        };
        readonly DeclaredSource: {
            /** @description Without one, Hookjet makes a stream that captures `subject`. It cannot change */
            readonly stream?: string | null;
            /** @description By default, all of the stream's */
            readonly subject?: string | null;
            /** @description `new` (the default), `all` or a time. It cannot change */
            readonly start?: string;
            /** @description The size of a stream that Hookjet makes */
            readonly max_bytes?: number | null;
            /** @description The ids of those that its events may be for; all, if null or absent */
            readonly workspaces?: readonly string[] | null;
            /** @description Without it, a message is an event */
            readonly map?: components["schemas"]["SourceMapFields"] | null;
            readonly name: string;
        };
        readonly DeclaredUser: {
            readonly name?: string | null;
            readonly email?: string | null;
            /** @description Null is false */
            readonly admin?: boolean | null;
            /** @description By default, true */
            readonly active?: boolean;
            readonly id: string;
        };
        readonly DeclaredWorkspace: {
            /** @description By default, its id */
            readonly name?: string;
            /** @description By default, `standard` */
            readonly profile?: string;
            /** @description Your own id for it, for envelopes that carry one */
            readonly external_id?: (string | null) | number;
            /** @description By default, true */
            readonly webhooks_enabled?: boolean;
            /**
             * @description Goes with `"webhooks_enabled": false`. By default, `manual`
             * @enum {string|null}
             */
            readonly webhooks_disabled_reason?: "manual" | "not_included" | null;
            /** @description By default, true */
            readonly workspace_scope_enabled?: boolean;
            /** @description Events a second, in bursts of up to ten seconds' worth */
            readonly ingest_limit?: number | null;
            /** @description Requests a second, over all its endpoints */
            readonly rate_limit?: number | null;
            /** @description Its events are accepted, and their deliveries wait */
            readonly suspended?: boolean;
            /** @description Your own strings, by name, which its users never see. Replaced whole */
            readonly metadata?: {
                readonly [key: string]: string;
            } | null;
            readonly id: string;
            readonly users?: readonly components["schemas"]["DeclaredUser"][];
        };
        readonly ApplyRequest: {
            /** @description By their names, each as its `PUT` takes it */
            readonly profiles?: {
                readonly [key: string]: unknown;
            };
            readonly sources?: readonly components["schemas"]["DeclaredSource"][];
            readonly workspaces?: readonly components["schemas"]["DeclaredWorkspace"][];
            /** @description Check and compare, but change nothing */
            readonly dry_run?: boolean;
            /** @description Deactivate the users that a workspace's `users` lack */
            readonly prune?: boolean;
            /** @description As on the `PUT` of a profile or a workspace */
            readonly force?: boolean;
        };
        readonly Difference: {
            /** @enum {string} */
            readonly kind: "profile" | "source" | "workspace" | "user";
            /** @description Or the name of a profile or a source */
            readonly id: string;
            /** @description A user's */
            readonly workspace?: string;
            /** @enum {string} */
            readonly action: "create" | "update" | "deactivate";
            /** @description As the audit log has them */
            readonly changes: readonly components["schemas"]["AuditChange"][];
        };
        readonly ApplyReport: {
            readonly dry_run: boolean;
            /** @description What is as it should be has none */
            readonly differences: readonly components["schemas"]["Difference"][];
        };
        readonly PortalLinkInput: {
            /** @description The link acts as this user */
            readonly user_id: string;
            /**
             * @description From 1s to 30d
             * @example 15m
             */
            readonly expires_in?: string;
            /** @description It may read, but no secret. By default, false */
            readonly read_only?: boolean;
        };
        readonly PortalLinkView: {
            /** @description Holds a token: treat it as a password */
            readonly url: string;
            /** Format: date-time */
            readonly expires_at: string;
        };
        readonly BrandingView: {
            readonly name: string;
            readonly logo_url: string | null;
            /** @example #4f46e5 */
            readonly color: string;
        };
        readonly SessionWorkspace: {
            readonly id: string;
            readonly name: string;
        };
        readonly SessionUser: {
            readonly id: string;
            readonly name: string;
            readonly admin: boolean;
        };
        readonly AddingOffer: {
            readonly scopes: readonly ("workspace" | "user")[];
            /** @description With no `scopes`: the code of the refusal */
            readonly refusal: string | null;
            /** @description How many endpoints the workspace can have */
            readonly limit: number;
        };
        readonly PortalRules: {
            readonly admins_only: boolean;
            readonly scopes: readonly ("workspace" | "user")[];
            readonly patterns: boolean;
            readonly ed25519: boolean;
            readonly require_name: boolean;
            readonly require_event_types: readonly ("workspace" | "user")[];
            readonly https_only: boolean;
            readonly verify_url: boolean;
            readonly rate_limit: number | null;
            readonly max_rate_limit: number | null;
            readonly reveal_secret: boolean;
            readonly rotation_overlap_ms: number;
            readonly timeout_ms: number;
            readonly retry_delays_ms: readonly number[];
            readonly retry_repeats_last: boolean;
            readonly give_up_after_ms: number | null;
            readonly log_retention_ms: number;
        };
        readonly SessionView: {
            readonly workspace: components["schemas"]["SessionWorkspace"];
            readonly user: components["schemas"]["SessionUser"];
            readonly read_only: boolean;
            readonly branding: components["schemas"]["BrandingView"];
            /** @description That requests come from; empty if the provider has not said */
            readonly source_addresses: readonly string[];
            readonly adding: components["schemas"]["AddingOffer"];
            readonly rules: components["schemas"]["PortalRules"];
        };
        readonly EndpointOffer: {
            readonly rules: components["schemas"]["PortalRules"];
            /** @description The code with which any `PATCH` would be refused */
            readonly edit_refusal: string | null;
            /** @description Likewise for a replay */
            readonly replay_refusal: string | null;
            /** @description Likewise for `retry-waiting` */
            readonly retry_refusal: string | null;
            /** @description The lowest rate limit that it is under */
            readonly pace: number | null;
        };
        readonly VerificationView: {
            /** @enum {string} */
            readonly signature: "hmac" | "ed25519";
            /** @description What each request carries */
            readonly headers: {
                readonly [key: string]: string;
            };
            /** @example {id}.{timestamp}.{body} */
            readonly signed_content: string;
            /** @description An ES module that exports `verifyWebhook` */
            readonly node: string;
            /** @description A module that defines `verify_webhook` */
            readonly python: string;
        };
        readonly ConsoleKey: {
            readonly id: string;
            readonly name: string;
        };
        readonly ConsoleSessionView: {
            /** @description Null for the root key */
            readonly key: components["schemas"]["ConsoleKey"] | null;
            /** @enum {string} */
            readonly role: "admin" | "provisioner" | "support" | "viewer";
            readonly rights: readonly string[];
            /** @description Those that the role may call */
            readonly routes: readonly string[];
            /**
             * Format: date-time
             * @description Null if the request came with a key
             */
            readonly expires_at: string | null;
        };
        readonly SignInLinkView: {
            /** @description Holds a token: treat it as a password */
            readonly url: string;
            /** Format: date-time */
            readonly expires_at: string;
        };
        readonly FieldError: {
            /** @example url */
            readonly location: string;
            /** @example is required */
            readonly message: string;
            /**
             * @description Which half of a header is wrong
             * @enum {string}
             */
            readonly part?: "name" | "value";
        };
        /** @description Some codes add members of their own, such as the limit that was passed */
        readonly ProblemDetails: {
            /** @example about:blank */
            readonly type: string;
            readonly title: string;
            readonly status: number;
            /**
             * @description Stable, for programs
             * @example VALIDATION_ERROR
             */
            readonly code: string;
            /** @description For people */
            readonly detail: string;
            /** @description With 422, and some 409s */
            readonly errors?: readonly components["schemas"]["FieldError"][];
        };
        /**
         * @example {
         *       "workspace": "acme",
         *       "type": "invoice.paid",
         *       "data": {
         *         "invoice": "in_17"
         *       }
         *     }
         */
        readonly NewEvent: {
            /** @description The id of the workspace */
            readonly workspace: string;
            /** @description Must be in the profile's catalog, if it has one */
            readonly type: string;
            /** @description Reaches the receiver as it is written here. Required, except in a retraction */
            readonly data?: {
                readonly [key: string]: unknown;
            };
            /** @description Within the idempotency window, a repeat is answered as a duplicate, and another event under this id with 409 `EVENT_ID_CONFLICT` */
            readonly id?: string;
            /** @description In place of `id`: detects a repeat in the same way, while Hookjet makes the id in the profile's format */
            readonly idempotency_key?: string;
            /** @description Your own name for the thing concerned, to search by */
            readonly reference?: string;
            /**
             * Format: date-time
             * @description Now, if absent
             */
            readonly occurred_at?: string;
            /** @description The users whose own endpoints get the event */
            readonly recipients?: readonly {
                readonly user_id: string;
                /** @description Added to data for this user */
                readonly data?: {
                    readonly [key: string]: unknown;
                };
            }[];
            /**
             * @description With `recipients`, workspace endpoints do not get the event. `all`, if absent
             * @enum {string}
             */
            readonly audience?: "all" | "recipients";
            /** @description Added to data for workspace endpoints */
            readonly workspace_data?: {
                readonly [key: string]: unknown;
            };
            /** @description Where the type has a collapse window, events with one key go out as the last */
            readonly collapse_key?: string;
            /** @description Users to take off the recipients of the events held under collapse_key */
            readonly remove_recipients?: readonly string[];
            /** @description Drops the events held under collapse_key */
            readonly retract?: boolean;
        };
        /** @description CloudEvents 1.0. An attribute that is not listed here is passed over */
        readonly CloudEvent: {
            /** @enum {string} */
            readonly specversion: "1.0";
            /** @description With `source`, detects a repeat. The id that is sent is made by Hookjet */
            readonly id: string;
            /** @description With `id`, detects a repeat */
            readonly source: string;
            /** @description Must be in the profile's catalog, if it has one */
            readonly type: string;
            /** @description The id of the workspace */
            readonly workspace: string;
            /** @description The event's `reference` */
            readonly subject?: string;
            /**
             * Format: date-time
             * @description The event's `occurred_at`
             */
            readonly time?: string;
            /** @description A JSON media type */
            readonly datacontenttype?: string;
            /** @description Reaches the receiver as it is written here. An empty object, if absent */
            readonly data?: {
                readonly [key: string]: unknown;
            };
            /** @description In place of `data`: its JSON text */
            readonly data_base64?: string;
            /** @enum {string} */
            readonly audience?: "all" | "recipients";
            /** @description Users' ids with commas between, or the JSON text of an event's `recipients` */
            readonly recipients?: string;
            /** @description The JSON text of an event's `workspace_data` */
            readonly workspacedata?: string;
            /** @description The event's `collapse_key` */
            readonly collapsekey?: string;
            /** @description Users' ids with commas between */
            readonly removerecipients?: string;
            readonly retract?: boolean;
            /** @description The parent of its spans */
            readonly traceparent?: string;
        } & {
            readonly [key: string]: unknown;
        };
        readonly EventReceipt: {
            readonly id: string;
            readonly duplicate: boolean;
        };
        readonly EventRefusal: {
            readonly error: {
                readonly code: string;
                readonly detail: string;
                /** @description With `RATE_LIMITED`: the seconds to wait */
                readonly retry_after?: number;
            };
        };
        readonly OutboxRow: {
            /** @description No other row ever has it */
            readonly key: string;
            /** Format: date-time */
            readonly inserted_at: string;
            /** @description The event's JSON */
            readonly event: string;
        };
        readonly OutboxRefusal: {
            readonly error: {
                readonly code: string;
                readonly detail: string;
                /** @description With `RATE_LIMITED`: the seconds to wait */
                readonly retry_after?: number;
            };
            /** @description It is among the refusals. If not, send the row again */
            readonly kept: boolean;
            /** @description Present if the later rows of this workspace must wait behind this one */
            readonly workspace?: string;
        };
        /**
         * @example {
         *       "description": "Standard Webhooks 1.0.",
         *       "retry": {
         *         "delays": [
         *           "5s",
         *           "5m",
         *           "30m",
         *           "2h",
         *           "5h",
         *           "10h",
         *           "14h",
         *           "20h",
         *           "24h"
         *         ],
         *         "jitter": 0.2,
         *         "repeat_last": false,
         *         "give_up_after": null
         *       },
         *       "retry_after": {
         *         "statuses": [
         *           429,
         *           503
         *         ],
         *         "endpoint_statuses": [
         *           429
         *         ],
         *         "max": "24h"
         *       },
         *       "manual_retry": {
         *         "after_success": false,
         *         "scope": null
         *       },
         *       "replay": {
         *         "operator_only": false
         *       },
         *       "timeout": "15s",
         *       "connect_timeout": null,
         *       "answer_timeout": null,
         *       "reply": {
         *         "wait_for_body": true,
         *         "max_bytes": 65536,
         *         "fail_when_larger": false
         *       },
         *       "rate_limit": null,
         *       "rate_limit_shared_by_key": false,
         *       "concurrency": 64,
         *       "unanswered_backoff": null,
         *       "failing_after": {
         *         "failures": 5,
         *         "period": "5m"
         *       },
         *       "mail_on_failing": true,
         *       "pause_after": {
         *         "failures": 5000,
         *         "probe_interval": "10s"
         *       },
         *       "disable_after": {
         *         "failures": 1,
         *         "counts": "attempts",
         *         "period": "5d"
         *       },
         *       "disable_on_gone": true,
         *       "mail_on_disable": true,
         *       "envelope": {
         *         "id": "{id}",
         *         "type": "{type}",
         *         "timestamp": "{occurred_at}",
         *         "data": "{data}"
         *       },
         *       "workspace_envelope": null,
         *       "headers": {
         *         "content-type": "application/json",
         *         "user-agent": "Hookjet/1.0",
         *         "webhook-id": "{id}",
         *         "webhook-timestamp": "{timestamp}",
         *         "webhook-signature": "{signatures}"
         *       },
         *       "signature": {
         *         "content": "{id}.{timestamp}.{body}",
         *         "hash": "sha256",
         *         "key": "base64",
         *         "encoding": "base64",
         *         "prefix": "v1,",
         *         "ed25519_prefix": "v1a,",
         *         "separator": " "
         *       },
         *       "secret": {
         *         "prefix": "whsec_",
         *         "alphabet": "base64",
         *         "length": 44,
         *         "reveal": true
         *       },
         *       "rotation_overlap": "24h",
         *       "ids": {
         *         "event": {
         *           "prefix": "evt_",
         *           "format": "ulid"
         *         },
         *         "endpoint": {
         *           "prefix": "ep_",
         *           "format": "ulid"
         *         },
         *         "integer_deliveries": false,
         *         "per_recipient_prefix": null,
         *         "key_prefix": "hj_"
         *       },
         *       "https_only": false,
         *       "url": {
         *         "max_length": 2048,
         *         "allow_credentials": false,
         *         "require_dot": false,
         *         "forbidden_suffixes": []
         *       },
         *       "verify_url": false,
         *       "verify_url_timeout": "10s",
         *       "endpoints": {
         *         "max": null,
         *         "unique_url": false,
         *         "admins_only": false,
         *         "scopes": [
         *           "workspace",
         *           "user"
         *         ],
         *         "default_scope": "workspace",
         *         "follow_key": false,
         *         "max_name_length": 255,
         *         "require_name": false,
         *         "require_event_types": [],
         *         "max_event_types": null,
         *         "unknown_event_types": "refuse",
         *         "repeated_event_types": "drop"
         *       },
         *       "portal": {
         *         "patterns": true,
         *         "ed25519": true,
         *         "max_rate_limit": null
         *       },
         *       "log_retention": "30d",
         *       "test_event": {
         *         "type": "webhook.test",
         *         "data": {
         *           "webhook": {
         *             "id": "{endpoint_id}",
         *             "url": "{endpoint_url}"
         *           }
         *         }
         *       },
         *       "definitions": {},
         *       "event_types": null,
         *       "extends": null
         *     }
         */
        readonly Profile: {
            readonly extends: string | null;
            readonly description: string;
            readonly retry: {
                readonly delays: readonly string[];
                readonly jitter: number;
                readonly repeat_last: boolean;
                /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly give_up_after: string | null;
            };
            readonly retry_after: {
                readonly statuses: readonly number[];
                readonly endpoint_statuses?: readonly number[];
                /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly max: string;
            } | null;
            readonly manual_retry: {
                readonly after_success: boolean;
                readonly scope: string | null;
            };
            readonly replay: {
                readonly operator_only: boolean;
            };
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly timeout: string;
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly connect_timeout: string | null;
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly answer_timeout: string | null;
            readonly reply: {
                readonly wait_for_body: boolean;
                readonly max_bytes: number;
                readonly fail_when_larger: boolean;
            };
            readonly rate_limit: number | null;
            readonly rate_limit_shared_by_key: boolean;
            readonly concurrency: number;
            /** @description a duration from 1ms to 1h, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly unanswered_backoff: string | null;
            readonly failing_after: {
                readonly failures: number;
                /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly period: string;
            } | null;
            readonly mail_on_failing: boolean;
            readonly pause_after: {
                readonly failures: number;
                /** @description a duration from 1ms to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly probe_interval: string;
            } | null;
            readonly disable_after: {
                readonly failures: number;
                /** @enum {unknown} */
                readonly counts: "attempts" | "deliveries";
                /** @description a duration from 0s to 3650d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly period: string;
            } | null;
            readonly disable_on_gone: boolean;
            readonly mail_on_disable: boolean;
            /** @description an object of at most 16384 characters as JSON */
            readonly envelope: Record<string, unknown>;
            /** @description an object of at most 16384 characters as JSON */
            readonly workspace_envelope: Record<string, unknown> | null;
            readonly headers: {
                readonly [key: string]: string | null;
            };
            readonly signature: {
                readonly content: string;
                /** @enum {unknown} */
                readonly hash: "sha256" | "sha512" | "sha1";
                /** @enum {unknown} */
                readonly key: "base64" | "text";
                /** @enum {unknown} */
                readonly encoding: "base64" | "hex";
                /** @description up to 32 ASCII characters, not starting with a space */
                readonly prefix: string;
                /** @description up to 32 ASCII characters, without spaces */
                readonly ed25519_prefix: string;
                /** @description 1 to 4 spaces, commas, semicolons or bars */
                readonly separator: string;
            };
            readonly secret: {
                /** @description up to 32 ASCII characters, without spaces */
                readonly prefix: string;
                /** @enum {unknown} */
                readonly alphabet: "base64" | "alphanumeric" | "hex";
                readonly length: number;
                readonly reveal: boolean;
            };
            /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly rotation_overlap: string;
            readonly ids: {
                readonly event: {
                    /** @description up to 32 letters, digits, "_" or "-" */
                    readonly prefix: string;
                    /** @enum {unknown} */
                    readonly format: "ulid" | "uuid" | "alphanumeric";
                };
                readonly endpoint: {
                    /** @description up to 32 letters, digits, "_" or "-" */
                    readonly prefix: string;
                    /** @enum {unknown} */
                    readonly format: "ulid" | "uuid" | "alphanumeric" | "integer";
                };
                readonly integer_deliveries: boolean;
                /** @description up to 32 letters, digits, "_" or "-" */
                readonly per_recipient_prefix: string | null;
                /** @description up to 32 letters, digits, "_" or "-" */
                readonly key_prefix: string;
            };
            readonly https_only: boolean;
            readonly url: {
                readonly max_length: number;
                readonly allow_credentials: boolean;
                readonly require_dot: boolean;
                readonly forbidden_suffixes: readonly string[];
            };
            readonly verify_url: boolean;
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly verify_url_timeout: string;
            readonly endpoints: {
                readonly max: number | null;
                readonly unique_url: boolean;
                readonly admins_only: boolean;
                readonly scopes: readonly ("workspace" | "user")[];
                /** @enum {unknown} */
                readonly default_scope: "workspace" | "user";
                readonly follow_key: boolean;
                readonly max_name_length: number;
                readonly require_name: boolean;
                readonly require_event_types: readonly ("workspace" | "user")[];
                readonly max_event_types: number | null;
                /** @enum {unknown} */
                readonly unknown_event_types: "refuse" | "drop";
                /** @enum {unknown} */
                readonly repeated_event_types: "refuse" | "drop";
            };
            readonly portal: {
                readonly patterns: boolean;
                readonly ed25519: boolean;
                readonly max_rate_limit: number | null;
            };
            /** @description a duration from 1ms to 3650d, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly log_retention: string;
            readonly test_event: {
                /** @description 1 to 128 letters, digits or any of _ . : / - */
                readonly type: string;
                /** @description an object of at most 16384 characters as JSON */
                readonly data: Record<string, unknown>;
            };
            readonly definitions: {
                readonly [key: string]: Record<string, unknown> | null;
            };
            readonly event_types: readonly {
                /** @description 1 to 128 letters, digits or any of _ . : / - */
                readonly name: string;
                readonly description?: string | null;
                readonly group?: string | null;
                readonly deprecated?: boolean;
                readonly explicit?: boolean;
                readonly schema?: Record<string, unknown> | null;
                readonly example?: Record<string, unknown> | null;
                /** @description a duration from 0s to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly collapse_window?: string | null;
                readonly collapse_by?: string | null;
                readonly additions_after?: string | null;
            }[] | null;
        };
        /**
         * @example {
         *       "extends": "standard",
         *       "retry": {
         *         "delays": [
         *           "1m",
         *           "1h"
         *         ]
         *       }
         *     }
         */
        readonly PutProfile: {
            readonly extends?: string | null;
            readonly description?: string;
            readonly retry?: {
                readonly delays?: readonly string[];
                readonly jitter?: number;
                readonly repeat_last?: boolean;
                /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly give_up_after?: string | null;
            };
            readonly retry_after?: {
                readonly statuses?: readonly number[];
                readonly endpoint_statuses?: readonly number[];
                /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly max?: string;
            } | null;
            readonly manual_retry?: {
                readonly after_success?: boolean;
                readonly scope?: string | null;
            };
            readonly replay?: {
                readonly operator_only?: boolean;
            };
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly timeout?: string;
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly connect_timeout?: string | null;
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly answer_timeout?: string | null;
            readonly reply?: {
                readonly wait_for_body?: boolean;
                readonly max_bytes?: number;
                readonly fail_when_larger?: boolean;
            };
            readonly rate_limit?: number | null;
            readonly rate_limit_shared_by_key?: boolean;
            readonly concurrency?: number;
            /** @description a duration from 1ms to 1h, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly unanswered_backoff?: string | null;
            readonly failing_after?: {
                readonly failures?: number;
                /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly period?: string;
            } | null;
            readonly mail_on_failing?: boolean;
            readonly pause_after?: {
                readonly failures?: number;
                /** @description a duration from 1ms to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly probe_interval?: string;
            } | null;
            readonly disable_after?: {
                readonly failures?: number;
                /** @enum {unknown} */
                readonly counts?: "attempts" | "deliveries";
                /** @description a duration from 0s to 3650d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly period?: string;
            } | null;
            readonly disable_on_gone?: boolean;
            readonly mail_on_disable?: boolean;
            /** @description an object of at most 16384 characters as JSON */
            readonly envelope?: Record<string, unknown>;
            /** @description an object of at most 16384 characters as JSON */
            readonly workspace_envelope?: Record<string, unknown> | null;
            readonly headers?: {
                readonly [key: string]: string | null;
            };
            readonly signature?: {
                readonly content?: string;
                /** @enum {unknown} */
                readonly hash?: "sha256" | "sha512" | "sha1";
                /** @enum {unknown} */
                readonly key?: "base64" | "text";
                /** @enum {unknown} */
                readonly encoding?: "base64" | "hex";
                /** @description up to 32 ASCII characters, not starting with a space */
                readonly prefix?: string;
                /** @description up to 32 ASCII characters, without spaces */
                readonly ed25519_prefix?: string;
                /** @description 1 to 4 spaces, commas, semicolons or bars */
                readonly separator?: string;
            };
            readonly secret?: {
                /** @description up to 32 ASCII characters, without spaces */
                readonly prefix?: string;
                /** @enum {unknown} */
                readonly alphabet?: "base64" | "alphanumeric" | "hex";
                readonly length?: number;
                readonly reveal?: boolean;
            };
            /** @description a duration from 0s to 365d, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly rotation_overlap?: string;
            readonly ids?: {
                readonly event?: {
                    /** @description up to 32 letters, digits, "_" or "-" */
                    readonly prefix?: string;
                    /** @enum {unknown} */
                    readonly format?: "ulid" | "uuid" | "alphanumeric";
                };
                readonly endpoint?: {
                    /** @description up to 32 letters, digits, "_" or "-" */
                    readonly prefix?: string;
                    /** @enum {unknown} */
                    readonly format?: "ulid" | "uuid" | "alphanumeric" | "integer";
                };
                readonly integer_deliveries?: boolean;
                /** @description up to 32 letters, digits, "_" or "-" */
                readonly per_recipient_prefix?: string | null;
                /** @description up to 32 letters, digits, "_" or "-" */
                readonly key_prefix?: string;
            };
            readonly https_only?: boolean;
            readonly url?: {
                readonly max_length?: number;
                readonly allow_credentials?: boolean;
                readonly require_dot?: boolean;
                readonly forbidden_suffixes?: readonly string[];
            };
            readonly verify_url?: boolean;
            /** @description a duration from 1ms to 10m, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly verify_url_timeout?: string;
            readonly endpoints?: {
                readonly max?: number | null;
                readonly unique_url?: boolean;
                readonly admins_only?: boolean;
                readonly scopes?: readonly ("workspace" | "user")[];
                /** @enum {unknown} */
                readonly default_scope?: "workspace" | "user";
                readonly follow_key?: boolean;
                readonly max_name_length?: number;
                readonly require_name?: boolean;
                readonly require_event_types?: readonly ("workspace" | "user")[];
                readonly max_event_types?: number | null;
                /** @enum {unknown} */
                readonly unknown_event_types?: "refuse" | "drop";
                /** @enum {unknown} */
                readonly repeated_event_types?: "refuse" | "drop";
            };
            readonly portal?: {
                readonly patterns?: boolean;
                readonly ed25519?: boolean;
                readonly max_rate_limit?: number | null;
            };
            /** @description a duration from 1ms to 3650d, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly log_retention?: string;
            readonly test_event?: {
                /** @description 1 to 128 letters, digits or any of _ . : / - */
                readonly type?: string;
                /** @description an object of at most 16384 characters as JSON */
                readonly data?: Record<string, unknown>;
            };
            readonly definitions?: {
                readonly [key: string]: Record<string, unknown> | null;
            };
            readonly event_types?: (readonly {
                /** @description 1 to 128 letters, digits or any of _ . : / - */
                readonly name?: string;
                readonly description?: string | null;
                readonly group?: string | null;
                readonly deprecated?: boolean;
                readonly explicit?: boolean;
                readonly schema?: Record<string, unknown> | null;
                readonly example?: Record<string, unknown> | null;
                /** @description a duration from 0s to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
                readonly collapse_window?: string | null;
                readonly collapse_by?: string | null;
                readonly additions_after?: string | null;
            }[] | null) | {
                readonly [key: string]: {
                    /** @description 1 to 128 letters, digits or any of _ . : / - */
                    readonly name?: string;
                    readonly description?: string | null;
                    readonly group?: string | null;
                    readonly deprecated?: boolean;
                    readonly explicit?: boolean;
                    readonly schema?: Record<string, unknown> | null;
                    readonly example?: Record<string, unknown> | null;
                    /** @description a duration from 0s to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
                    readonly collapse_window?: string | null;
                    readonly collapse_by?: string | null;
                    readonly additions_after?: string | null;
                } | null;
            };
        };
        readonly CatalogEntry: {
            /** @description 1 to 128 letters, digits or any of _ . : / - */
            readonly name: string;
            readonly description?: string | null;
            readonly group?: string | null;
            readonly deprecated?: boolean;
            readonly explicit?: boolean;
            readonly schema?: Record<string, unknown> | null;
            readonly example?: Record<string, unknown> | null;
            /** @description a duration from 0s to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly collapse_window?: string | null;
            readonly collapse_by?: string | null;
            readonly additions_after?: string | null;
        };
        /**
         * @example {
         *       "description": "A note is ready.",
         *       "explicit": true
         *     }
         */
        readonly PutCatalogEntry: {
            /** @description 1 to 128 letters, digits or any of _ . : / - */
            readonly name?: string;
            readonly description?: string | null;
            readonly group?: string | null;
            readonly deprecated?: boolean;
            readonly explicit?: boolean;
            readonly schema?: Record<string, unknown> | null;
            readonly example?: Record<string, unknown> | null;
            /** @description a duration from 0s to 1d, written like "200ms", "5s", "5m", "2h" or "30d" */
            readonly collapse_window?: string | null;
            readonly collapse_by?: string | null;
            readonly additions_after?: string | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    readonly Events_listAll: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description Give this, `reference`, or both */
                readonly id?: string;
                readonly reference?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["EventWithWorkspace"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly publishEvent: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["NewEvent"];
                readonly "application/cloudevents+json": components["schemas"]["CloudEvent"];
            };
        };
        readonly responses: {
            /** @description Answered once stored */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["EventReceipt"];
                };
            };
            /** @description A refusal. With 429 or 503, try again as `Retry-After` says */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly publishEventBatch: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": {
                    readonly events: readonly components["schemas"]["NewEvent"][];
                };
                readonly "application/cloudevents-batch+json": readonly components["schemas"]["CloudEvent"][];
            };
        };
        readonly responses: {
            /** @description Answered once stored */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly results: readonly (components["schemas"]["EventReceipt"] | components["schemas"]["EventRefusal"])[];
                    };
                };
            };
            /** @description A refusal. With 429 or 503, try again as `Retry-After` says */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Events_forwardOutbox: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": {
                    readonly rows: readonly components["schemas"]["OutboxRow"][];
                };
            };
        };
        readonly responses: {
            /** @description Answered once stored */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly results: readonly (components["schemas"]["EventReceipt"] | components["schemas"]["OutboxRefusal"])[];
                    };
                };
            };
            /** @description A refusal. With 429 or 503, try again as `Retry-After` says */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Sources_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["SourceView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Sources_read: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SourceView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Sources_put: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["PutSource"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SourceView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Sources_remove: {
        readonly parameters: {
            readonly query?: {
                /** @description Delete it even if the stream that Hookjet made for it has messages */
                readonly force?: "true" | "false";
            };
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Refusals_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly workspace?: string;
                readonly event_id?: string;
                readonly reference?: string;
                readonly code?: string;
                readonly producer_key_id?: string;
                readonly source?: string;
                /** @description Refused at or after this time */
                readonly since?: string;
                /** @description Refused before this time */
                readonly until?: string;
                /** @description Whether the message is kept whole */
                readonly kept?: "true" | "false";
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["RefusalView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Refusals_read: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["WholeRefusalView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Refusals_retry: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["RefusalSelection"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RefusalsRetried"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Refusals_discard: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["RefusalSelection"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RefusalsDiscarded"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Profiles_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["ProfileSummary"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Profiles_show: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description The profile, with everything that it inherits filled in */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["Profile"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Profiles_put: {
        readonly parameters: {
            readonly query?: {
                /** @description Needed where the profile is in use and the change alters its signature, headers or envelope, shortens its retention, drops a type that endpoints name, makes a type that patterns take `explicit`, starts its catalog with one entry, or lifts a safeguard by leaving it out. Otherwise 409 `PROFILE_IN_USE` lists those `changes` */
                readonly force?: "true" | "false";
            };
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        /** @description The fields in which it differs from the profile that it extends */
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["PutProfile"];
            };
        };
        readonly responses: {
            /** @description The profile, with everything that it inherits filled in */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["Profile"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Profiles_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly CatalogEntries_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path: {
                readonly name: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["CatalogEntry"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly CatalogEntries_show: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly name: string;
                readonly type: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description The entry, as it was written */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["CatalogEntry"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly CatalogEntries_put: {
        readonly parameters: {
            readonly query?: {
                /** @description Needed where the profile is in use and the change alters its signature, headers or envelope, shortens its retention, drops a type that endpoints name, makes a type that patterns take `explicit`, starts its catalog with one entry, or lifts a safeguard by leaving it out. Otherwise 409 `PROFILE_IN_USE` lists those `changes` */
                readonly force?: "true" | "false";
            };
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly name: string;
                readonly type: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["PutCatalogEntry"];
            };
        };
        readonly responses: {
            /** @description The entry, as it was written */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["CatalogEntry"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly CatalogEntries_remove: {
        readonly parameters: {
            readonly query?: {
                /** @description Needed where the profile is in use and the change alters its signature, headers or envelope, shortens its retention, drops a type that endpoints name, makes a type that patterns take `explicit`, starts its catalog with one entry, or lifts a safeguard by leaving it out. Otherwise 409 `PROFILE_IN_USE` lists those `changes` */
                readonly force?: "true" | "false";
            };
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly name: string;
                readonly type: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly EventTypes_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description Only the type of this name */
                readonly name?: string;
                /** @description `false` leaves out each `schema` */
                readonly schemas?: "true" | "false";
                /** @description Those of this endpoint's profile, which may be its own */
                readonly endpoint_id?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["EventTypeView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly EventTypes_export: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description An OpenAPI 3.1 document */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly [key: string]: unknown;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Workspaces_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description Only those with all of these, each given as `metadata[name]=value` */
                readonly metadata?: {
                    readonly [key: string]: string;
                };
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["WorkspaceView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Workspaces_show: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["WorkspaceView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Workspaces_put: {
        readonly parameters: {
            readonly query?: {
                /** @description The same as in the body */
                readonly force?: "true" | "false";
            };
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["PutWorkspace"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["WorkspaceView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Workspaces_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Workspaces_update: {
        readonly parameters: {
            readonly query?: {
                /** @description The same as in the body */
                readonly force?: "true" | "false";
            };
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["PutWorkspace"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["WorkspaceView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Users_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["UserView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Users_show: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly user: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["UserView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Users_put: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly ws: string;
                /** @description Your own id for the user, as events name it */
                readonly user: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["UserSettings"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["UserView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Users_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly user: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Users_update: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly user: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["UserSettings"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["UserView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Keys_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["KeyView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Keys_create: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["CreateKey"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["CreatedKey"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Keys_show: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["KeyView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Keys_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Keys_update: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["KeySettings"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["KeyView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly OperatorKeys_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["OperatorKeyView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly OperatorKeys_create: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["CreateOperatorKey"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["CreatedOperatorKey"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly OperatorKeys_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly ProducerKeys_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["ProducerKeyView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly ProducerKeys_create: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["CreateProducerKey"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["CreatedProducerKey"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly ProducerKeys_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly status?: "active" | "disabled";
                readonly scope?: "workspace" | "user";
                readonly user_id?: string;
                readonly created_since?: string;
                readonly created_until?: string;
                readonly updated_since?: string;
                readonly updated_until?: string;
                /** @description Only those with all of these, each given as `metadata[name]=value` */
                readonly metadata?: {
                    readonly [key: string]: string;
                };
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["EndpointView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_create: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["CreateEndpoint"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["CreatedEndpoint"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_show: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["EndpointView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_remove: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_update: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["UpdateEndpoint"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["EndpointView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_reveal: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["VerificationKey"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_rotate: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: {
            readonly content: {
                readonly "application/json": components["schemas"]["RotationRequest"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["Rotation"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_listSecrets: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SecretList"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_revokeSecret: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The `ETag` of an earlier answer. If it has changed since, the answer is 412 */
                readonly "If-Match"?: string;
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                readonly secret: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Audit_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly action?: string;
                readonly target_id?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["AuditEntryView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Audit_listAll: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly action?: string;
                readonly target_id?: string;
                readonly workspace?: string;
                /** @description Of the key that it was done with */
                readonly key_id?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["AuditEntryView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Reseal_reseal: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["Resealing"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Import_run: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["ImportRequest"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["ImportReport"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Deliveries_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description Created at or after this time */
                readonly since?: string;
                /** @description Created before this time */
                readonly until?: string;
                readonly endpoint_id?: string;
                readonly event_id?: string;
                /** @description A name, or a pattern such as `invoice.*` */
                readonly event_type?: string;
                /** @description An event's id, its id on the wire, its reference, its type or a pattern, or the id of a delivery or an endpoint */
                readonly search?: string;
                /** @description One of pending, delivering, failed, succeeded, dead, cancelled, or several with commas between */
                readonly state?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["DeliveryView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Deliveries_readStats: {
        readonly parameters: {
            readonly query?: {
                /** @description By default, a day before `until` */
                readonly since?: string;
                /** @description By default, now */
                readonly until?: string;
                /** @description A duration, such as `5m` or `1d` */
                readonly bucket?: string;
                /** @description The IANA name of the zone whose clock the buckets follow. By default, UTC */
                readonly time_zone?: string;
                readonly endpoint_id?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["StatsView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Deliveries_read: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Events_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description Created at or after this time */
                readonly since?: string;
                /** @description Created before this time */
                readonly until?: string;
                readonly type?: string;
                readonly reference?: string;
                /** @description A user's id */
                readonly recipient?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["EventView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Events_read: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["EventDetailView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_redeliver: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DeliveryView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_retry: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: {
            readonly content: {
                readonly "application/json": components["schemas"]["RetryRequest"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RetriedDelivery"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_test: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["TestResult"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_recover: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["RecoveryRequest"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RecoveryView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_countMissed: {
        readonly parameters: {
            readonly query?: {
                /** @description Events accepted at or after this time */
                readonly since?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["MissedView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_listRecoveries: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["RecoveryView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Resend_readRecovery: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                readonly recovery: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RecoveryView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Recoveries_start: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["OperatorSelectionInput"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RecoveryDryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Replays_start: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["ReplayInput"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["ReplayDryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly RetryWaiting_start: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: {
            readonly content: {
                readonly "application/json": components["schemas"]["SelectionInput"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Withdrawals_start: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["OperatorSelectionInput"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Erasures_startAnywhere: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["OperatorSelectionInput"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Erasures_start: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["SelectionInput"];
            };
        };
        readonly responses: {
            /** @description With `dry_run` */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["DryRunView"];
                };
            };
            /** @description Done */
            readonly 202: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly AllJobs_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly state?: "running" | "completed" | "failed" | "cancelled";
                readonly kind?: "erasure" | "withdrawal" | "recovery" | "replay" | "retry_waiting";
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["JobView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly AllJobs_read: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobDetail"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly AllJobs_listReceived: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description List instead those where every attempt failed */
                readonly failed?: "true" | "false";
            };
            readonly header?: never;
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["ReceiptView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly AllJobs_cancel: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Jobs_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly state?: "running" | "completed" | "failed" | "cancelled";
                readonly kind?: "erasure" | "withdrawal" | "recovery" | "replay" | "retry_waiting";
                readonly endpoint_id?: string;
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["JobView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Jobs_read: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Jobs_cancel: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["JobView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Status_status: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["StatusView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Suspension_suspend: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SuspensionView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Suspension_resume: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SuspensionView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Status_setAside: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["SetAsideView"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly SetAside_retry: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["RetriedView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Endpoints_listAll: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                readonly health?: "failing" | "paused" | "backlogged" | "disabled";
                /** @description The whole host of the endpoint's URL, with or without a port */
                readonly host?: string;
                /** @description Only those with all of these, each given as `metadata[name]=value` */
                readonly metadata?: {
                    readonly [key: string]: string;
                };
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["EndpointWithHealth"][];
                        readonly next_cursor: string | null;
                    };
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Usage_list: {
        readonly parameters: {
            readonly query?: {
                readonly limit?: number;
                /** @description The `next_cursor` of the previous page */
                readonly cursor?: string;
                /** @description By default, the start of the month that `until` ends */
                readonly since?: string;
                /** @description Not included. By default, now */
                readonly until?: string;
                /** @description A month of the calendar in `time_zone`, in place of `since` and `until` */
                readonly month?: string;
                /** @description `hour`, `day`, `month`, or whole minutes such as `15m`. By default `day`, but with `month` that month */
                readonly bucket?: string;
                /** @description The IANA name of the zone whose clock the buckets follow. By default, UTC */
                readonly time_zone?: string;
                /** @description By default, all */
                readonly workspace?: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description One page, or with `Accept: text/csv` every row */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": {
                        readonly data: readonly components["schemas"]["UsageView"][];
                        readonly next_cursor: string | null;
                    };
                    readonly "text/csv": string;
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_readOverview: {
        readonly parameters: {
            readonly query?: {
                readonly period?: "1h" | "6h" | "24h" | "7d" | "30d";
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["OverviewView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_search: {
        readonly parameters: {
            readonly query: {
                /** @description Part of a workspace's id or name; an event's id, reference or id on the wire; the id of a delivery or an endpoint; or a host or the start of a URL */
                readonly q: string;
            };
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SearchView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Apply_run: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["ApplyRequest"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["ApplyReport"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly PortalLinks_create: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody: {
            readonly content: {
                readonly "application/json": components["schemas"]["PortalLinkInput"];
            };
        };
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["PortalLinkView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Portal_branding: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["BrandingView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Portal_session: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SessionView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Portal_endpoint: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                readonly id: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["EndpointOffer"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Verification_read: {
        readonly parameters: {
            readonly query?: {
                /** @description For this endpoint's own profile and algorithm */
                readonly endpoint_id?: string;
                /** @description Without an endpoint; `hmac` by default */
                readonly signature?: "hmac" | "ed25519";
            };
            readonly header?: {
                /** @description A user's id or email: an admin acts as that user, without admin rights */
                readonly "X-On-Behalf-Of"?: string;
            };
            readonly path: {
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["VerificationView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_endpoint: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path: {
                readonly id: string;
                /** @description The id of the workspace */
                readonly ws: string;
            };
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["EndpointOffer"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_session: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: never;
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 200: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["ConsoleSessionView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_signIn: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["ConsoleSessionView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_signOut: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 204: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    readonly Console_createLink: {
        readonly parameters: {
            readonly query?: never;
            readonly header?: {
                /** @description The same request again, under the same key, changes nothing and gets the first answer. Another is 409 */
                readonly "Idempotency-Key"?: string;
            };
            readonly path?: never;
            readonly cookie?: never;
        };
        readonly requestBody?: never;
        readonly responses: {
            /** @description Done */
            readonly 201: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/json": components["schemas"]["SignInLinkView"];
                };
            };
            /** @description A refusal, as RFC 9457 problem details */
            readonly default: {
                headers: {
                    readonly [name: string]: unknown;
                };
                content: {
                    readonly "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
}
