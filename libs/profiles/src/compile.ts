import type { EventTypeDocument, ResolvedDocument } from './document';
import { millisecondsOf } from './duration';
import { CompiledEnvelope, layoutFor } from './envelope';
import { schemasOf } from './event-schema';
import type { EventType, HeaderValue, Profile, RetryRules, SignatureRules } from './profile';
import { parseTemplate } from './template';

const optional = (duration: string | null | undefined): number | null =>
  duration ? millisecondsOf(duration) : null;

function retryRules({ retry, retry_after: retryAfter }: ResolvedDocument): RetryRules {
  return {
    delays: retry.delays.map(millisecondsOf),
    jitter: retry.jitter,
    repeatLast: retry.repeat_last,
    giveUpAfter: optional(retry.give_up_after),
    retryAfter: retryAfter && {
      statuses: retryAfter.statuses,
      endpointStatuses: retryAfter.endpoint_statuses ?? [],
      max: millisecondsOf(retryAfter.max),
    },
  };
}

function signatureRules({ signature }: ResolvedDocument): SignatureRules {
  const { content, ed25519_prefix: ed25519Prefix, ...rest } = signature;
  const [before = '', after = ''] = content.split('{body}');
  return { ...rest, ed25519Prefix, before: parseTemplate(before), after: parseTemplate(after) };
}

function eventType(
  document: EventTypeDocument,
  schema: EventType['schema'],
  written: EventType['written'],
): EventType {
  return {
    name: document.name,
    description: document.description ?? '',
    group: document.group ?? null,
    deprecated: document.deprecated ?? false,
    explicit: document.explicit ?? false,
    schema,
    written,
    collapseWindow: optional(document.collapse_window) || null,
    collapseBy: document.collapse_by ?? null,
    additionsAfter: document.additions_after ?? null,
  };
}

function endpointRules({ endpoints }: ResolvedDocument): Profile['endpoints'] {
  return {
    max: endpoints.max,
    uniqueUrl: endpoints.unique_url,
    adminsOnly: endpoints.admins_only,
    scopes: [...new Set([endpoints.default_scope, ...endpoints.scopes])],
    defaultScope: endpoints.default_scope,
    followKey: endpoints.follow_key,
    maxNameLength: endpoints.max_name_length,
    requireName: endpoints.require_name,
    requireEventTypes: endpoints.require_event_types,
    maxEventTypes: endpoints.max_event_types,
    unknownEventTypes: endpoints.unknown_event_types,
    repeatedEventTypes: endpoints.repeated_event_types,
  };
}

function eventTypes(document: ResolvedDocument, written: ResolvedDocument): Profile['eventTypes'] {
  if (!document.event_types) return null;
  const [schemas, writtenSchemas] = [schemasOf(document), schemasOf(written)];
  const types = document.event_types.map((type, index) =>
    eventType(type, schemas[index] ?? null, {
      schema: writtenSchemas[index] ?? null,
      example: written.event_types?.[index]?.example ?? null,
    }),
  );
  return new Map(types.map((type) => [type.name, type]));
}

/** Does once, for a document that has been checked, all that the hot path should not repeat. */
export function compileProfile(
  name: string,
  lineage: readonly string[],
  document: ResolvedDocument,
  written: ResolvedDocument,
): Profile {
  const { pause_after: pause, disable_after: disable, reply, url, ids, portal } = document;
  const { failing_after: failing } = document;
  const { reveal, ...secret } = document.secret;
  const retry = retryRules(document);
  const backoff = optional(document.unanswered_backoff);
  const workspace = new CompiledEnvelope(layoutFor(document, 'workspace'), 'workspace');
  const user = new CompiledEnvelope(layoutFor(document, 'user'), 'user');
  return {
    name,
    lineage,
    description: document.description,
    retry,
    retrySucceeded: document.manual_retry.after_success,
    retryScope: document.manual_retry.scope,
    replayIsOperatorOnly: document.replay.operator_only,
    timeout: millisecondsOf(document.timeout),
    connectTimeout: optional(document.connect_timeout),
    answerTimeout: optional(document.answer_timeout),
    reply: {
      waitForBody: reply.wait_for_body,
      maxBytes: reply.max_bytes,
      failWhenLarger: reply.fail_when_larger,
    },
    rateLimit: document.rate_limit,
    rateLimitSharedByKey: document.rate_limit_shared_by_key,
    concurrency: document.concurrency,
    // The next round begins no later than the retry of the attempt that ended this one.
    unansweredBackoff: backoff && Math.min(backoff, retry.delays[0] ?? backoff),
    failingAfter: failing && { ...failing, period: millisecondsOf(failing.period) },
    mailOnFailing: document.mail_on_failing && document.mail_on_disable,
    pauseAfter: pause && {
      failures: pause.failures,
      probeInterval: millisecondsOf(pause.probe_interval),
    },
    disableAfter: disable && { ...disable, period: millisecondsOf(disable.period) },
    disableOnGone: document.disable_on_gone,
    mailOnDisable: document.mail_on_disable,
    envelope: { workspace, user },
    reservedNames: new Set([...workspace.reservedNames, ...user.reservedNames]),
    headers: Object.entries(document.headers).flatMap(([header, value]) =>
      value === null ? [] : [[header, parseTemplate<HeaderValue>(value)] as const],
    ),
    signature: signatureRules(document),
    secret,
    revealSecret: reveal,
    rotationOverlap: millisecondsOf(document.rotation_overlap),
    eventIds: ids.event,
    endpointIds: ids.endpoint,
    integerEndpointIds: ids.endpoint.format === 'integer',
    integerDeliveryIds: ids.integer_deliveries,
    messageIdPrefix: ids.per_recipient_prefix,
    keyPrefix: ids.key_prefix,
    url: {
      httpsOnly: document.https_only,
      maxLength: url.max_length,
      allowCredentials: url.allow_credentials,
      requireDot: url.require_dot,
      forbiddenSuffixes: url.forbidden_suffixes.map((suffix) => suffix.toLowerCase()),
    },
    verifyUrlTimeout: document.verify_url ? millisecondsOf(document.verify_url_timeout) : null,
    endpoints: endpointRules(document),
    portal: {
      patterns: portal.patterns,
      ed25519: portal.ed25519,
      maxRateLimit: portal.max_rate_limit,
    },
    logRetention: millisecondsOf(document.log_retention),
    testEvent: written.test_event,
    eventTypes: eventTypes(document, written),
  };
}
