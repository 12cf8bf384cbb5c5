import { createRequire } from 'node:module';
import type * as ajv from 'ajv';
import type { ErrorObject, SchemaObject, ValidateFunction } from 'ajv';
import { millisecondsOf, parseDuration } from './duration';
import { EVENT_TYPE_NAME } from './event-type-name';
import type { Fault } from './profile';
import { faultOf } from './schema-faults';

const MAX_LAYOUT_LENGTH = 16_384;
/** In requests a second: one in nearly three hours. */
export const MIN_RATE_LIMIT = 0.0001;

// A schema's `description` is what a fault says that the value must be.
const flag = { type: 'boolean' };
const anyObject = { type: 'object' };
const orNull = (schema: SchemaObject): SchemaObject => ({ ...schema, type: [schema.type, 'null'] });
const oneOf = (...values: string[]): SchemaObject => ({ enum: values });
const integer = (minimum: number, maximum: number): SchemaObject => ({
  type: 'integer',
  minimum,
  maximum,
});
const list = (items: SchemaObject, maxItems: number): SchemaObject => ({
  type: 'array',
  items,
  maxItems,
});
const text = (pattern: RegExp, description: string): SchemaObject => ({
  type: 'string',
  pattern: pattern.source,
  description,
});
const duration = (least: string, most: string): SchemaObject => ({
  type: 'string',
  'x-milliseconds': [millisecondsOf(least), millisecondsOf(most)],
  description: `a duration from ${least} to ${most}, written like "200ms", "5s", "5m", "2h" or "30d"`,
});
const fields = (
  properties: Record<string, SchemaObject>,
  required = Object.keys(properties),
): SchemaObject => ({ type: 'object', properties, required, additionalProperties: false });

/** Every process compiles it whenever any profile changes. */
const layout = {
  type: 'object',
  'x-max-json-length': MAX_LAYOUT_LENGTH,
  description: `an object of at most ${MAX_LAYOUT_LENGTH} characters as JSON`,
};
const prose = { type: 'string', maxLength: 4000 };
const wait = duration('0s', '365d');
const deadline = duration('1ms', '10m');
const statuses = list(integer(300, 599), 300);
const count = integer(1, 1_000_000);
const scope = oneOf('workspace', 'user');
const handling = oneOf('refuse', 'drop');
const idPrefix = text(/^[\w-]{0,32}$/, 'up to 32 letters, digits, "_" or "-"');
const mark = text(/^[!-~]{0,32}$/, 'up to 32 ASCII characters, without spaces');
const typeName = text(EVENT_TYPE_NAME, '1 to 128 letters, digits or any of _ . : / -');
const memberName = { type: 'string', minLength: 1, maxLength: 200 };
const ID_FORMATS = ['ulid', 'uuid', 'alphanumeric'];

/** One entry of a catalog. */
export const ENTRY_SCHEMA = fields(
  {
    name: typeName,
    description: orNull(prose),
    group: orNull({ type: 'string', minLength: 1, maxLength: 100 }),
    deprecated: flag,
    explicit: flag,
    schema: orNull(anyObject),
    example: orNull(anyObject),
    collapse_window: orNull(duration('0s', '1d')),
    collapse_by: orNull(memberName),
    additions_after: orNull(memberName),
  },
  ['name'],
);

/** Describes a resolved document. An author's own may leave out any field. */
export const DOCUMENT_SCHEMA = fields({
  extends: orNull({ type: 'string' }),
  description: prose,
  retry: fields({
    delays: list(wait, 1000),
    jitter: { type: 'number', minimum: 0, maximum: 1 },
    repeat_last: flag,
    give_up_after: orNull(wait),
  }),
  retry_after: orNull(
    fields({ statuses, endpoint_statuses: statuses, max: wait }, ['statuses', 'max']),
  ),
  manual_retry: fields({
    after_success: flag,
    scope: orNull({ type: 'string', minLength: 1, maxLength: 200 }),
  }),
  replay: fields({ operator_only: flag }),
  timeout: deadline,
  connect_timeout: orNull(deadline),
  answer_timeout: orNull(deadline),
  reply: fields({
    wait_for_body: flag,
    max_bytes: integer(1, 16 * 2 ** 20),
    fail_when_larger: flag,
  }),
  rate_limit: orNull({ type: 'number', minimum: MIN_RATE_LIMIT, maximum: 1_000_000 }),
  rate_limit_shared_by_key: flag,
  concurrency: integer(1, 10_000),
  unanswered_backoff: orNull(duration('1ms', '1h')),
  failing_after: orNull(fields({ failures: count, period: wait })),
  mail_on_failing: flag,
  pause_after: orNull(fields({ failures: count, probe_interval: duration('1ms', '1d') })),
  disable_after: orNull(
    fields({
      failures: integer(1, Number.MAX_SAFE_INTEGER),
      counts: oneOf('attempts', 'deliveries'),
      period: duration('0s', '3650d'),
    }),
  ),
  disable_on_gone: flag,
  mail_on_disable: flag,
  envelope: layout,
  workspace_envelope: orNull(layout),
  headers: {
    type: 'object',
    maxProperties: 50,
    additionalProperties: orNull(
      text(
        /^[!-~]([ -~]{0,1022}[!-~])?$/,
        '1 to 1024 printable ASCII characters, with no space at either end',
      ),
    ),
  },
  signature: fields({
    content: { type: 'string', maxLength: 1024 },
    hash: oneOf('sha256', 'sha512', 'sha1'),
    key: oneOf('base64', 'text'),
    encoding: oneOf('base64', 'hex'),
    prefix: text(/^(?! )[ -~]{0,32}$/, 'up to 32 ASCII characters, not starting with a space'),
    ed25519_prefix: mark,
    separator: text(/^[ ,;|]{1,4}$/, '1 to 4 spaces, commas, semicolons or bars'),
  }),
  secret: fields({
    prefix: mark,
    alphabet: oneOf('base64', 'alphanumeric', 'hex'),
    length: integer(24, 128),
    reveal: flag,
  }),
  rotation_overlap: wait,
  ids: fields({
    event: fields({ prefix: idPrefix, format: oneOf(...ID_FORMATS) }),
    endpoint: fields({ prefix: idPrefix, format: oneOf(...ID_FORMATS, 'integer') }),
    integer_deliveries: flag,
    per_recipient_prefix: orNull(idPrefix),
    key_prefix: idPrefix,
  }),
  https_only: flag,
  url: fields({
    max_length: integer(16, 8192),
    allow_credentials: flag,
    require_dot: flag,
    forbidden_suffixes: list(
      text(
        /^[\w-]+(\.[\w-]+)*$/,
        'the end of a host name without its leading dot, such as "internal"',
      ),
      100,
    ),
  }),
  verify_url: flag,
  verify_url_timeout: deadline,
  endpoints: fields({
    max: orNull(count),
    unique_url: flag,
    admins_only: flag,
    scopes: list(scope, 2),
    default_scope: scope,
    follow_key: flag,
    max_name_length: integer(1, 1000),
    require_name: flag,
    require_event_types: list(scope, 2),
    max_event_types: orNull(count),
    unknown_event_types: handling,
    repeated_event_types: handling,
  }),
  portal: fields({ patterns: flag, ed25519: flag, max_rate_limit: orNull(count) }),
  log_retention: duration('1ms', '3650d'),
  test_event: fields({ type: typeName, data: layout }),
  definitions: { type: 'object', additionalProperties: { type: ['object', 'boolean', 'null'] } },
  event_types: orNull(list(ENTRY_SCHEMA, 2000)),
});

let validate: ValidateFunction | undefined;

function compile(): ValidateFunction {
  // Ajv is slow to load, and most commands and apps never check a profile.
  const { Ajv } = createRequire(__filename)('ajv') as typeof ajv;
  return new Ajv({ allErrors: true, verbose: true, allowUnionTypes: true })
    .addKeyword({
      keyword: 'x-milliseconds',
      type: 'string',
      validate: ([least, most]: [number, number], value: string) => {
        const milliseconds = parseDuration(value);
        return milliseconds !== undefined && milliseconds >= least && milliseconds <= most;
      },
    })
    .addKeyword({
      keyword: 'x-max-json-length',
      type: 'object',
      validate: (most: number, value: object) => JSON.stringify(value).length <= most,
    })
    .compile(DOCUMENT_SCHEMA);
}

function explain(error: ErrorObject): Fault {
  const expected: unknown = error.parentSchema?.description;
  const fault = faultOf(error);
  return typeof expected === 'string' ? { ...fault, message: `must be ${expected}` } : fault;
}

/** Whether each field of a resolved document is there, and of the right kind on its own. */
export function checkFields(document: unknown): Fault[] {
  validate ??= compile();
  return validate(document) ? [] : (validate.errors ?? []).map(explain);
}
