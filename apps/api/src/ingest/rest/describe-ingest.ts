import type { OpenAPIObject } from '@nestjs/swagger';

type Schemas = NonNullable<NonNullable<OpenAPIObject['components']>['schemas']>;
type Operation = NonNullable<OpenAPIObject['paths'][string]['post']>;
type Schema = Schemas[string];

const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });
const text = (description: string): Schema => ({ type: 'string', description });
const members = (description: string): Schema => ({
  type: 'object',
  additionalProperties: true,
  description,
});

const ERROR: Schema = {
  type: 'object',
  required: ['code', 'detail'],
  properties: {
    code: { type: 'string' },
    detail: { type: 'string' },
    retry_after: { type: 'integer', description: 'With `RATE_LIMITED`: the seconds to wait' },
  },
};

const SCHEMAS: Schemas = {
  NewEvent: {
    type: 'object',
    required: ['workspace', 'type'],
    additionalProperties: false,
    example: { workspace: 'acme', type: 'invoice.paid', data: { invoice: 'in_17' } },
    properties: {
      workspace: text('The id of the workspace'),
      type: text("Must be in the profile's catalog, if it has one"),
      data: members('Reaches the receiver as it is written here. Required, except in a retraction'),
      id: {
        type: 'string',
        pattern: '^[A-Za-z0-9_:-]{1,128}$',
        description:
          'Within the idempotency window, a repeat is answered as a duplicate, and another event under this id with 409 `EVENT_ID_CONFLICT`',
      },
      idempotency_key: {
        type: 'string',
        pattern: '^[A-Za-z0-9_:-]{1,128}$',
        description:
          "In place of `id`: detects a repeat in the same way, while Hookjet makes the id in the profile's format",
      },
      reference: text('Your own name for the thing concerned, to search by'),
      occurred_at: { type: 'string', format: 'date-time', description: 'Now, if absent' },
      recipients: {
        type: 'array',
        description: 'The users whose own endpoints get the event',
        items: {
          type: 'object',
          required: ['user_id'],
          additionalProperties: false,
          properties: { user_id: { type: 'string' }, data: members('Added to data for this user') },
        },
      },
      audience: {
        type: 'string',
        enum: ['all', 'recipients'],
        description:
          'With `recipients`, workspace endpoints do not get the event. `all`, if absent',
      },
      workspace_data: members('Added to data for workspace endpoints'),
      collapse_key: text(
        'Where the type has a collapse window, events with one key go out as the last',
      ),
      remove_recipients: {
        type: 'array',
        description: 'Users to take off the recipients of the events held under collapse_key',
        items: { type: 'string' },
      },
      retract: { type: 'boolean', description: 'Drops the events held under collapse_key' },
    },
  },
  CloudEvent: {
    type: 'object',
    description: 'CloudEvents 1.0. An attribute that is not listed here is passed over',
    required: ['specversion', 'id', 'source', 'type', 'workspace'],
    additionalProperties: true,
    properties: {
      specversion: { type: 'string', enum: ['1.0'] },
      id: text('With `source`, detects a repeat. The id that is sent is made by Hookjet'),
      source: text('With `id`, detects a repeat'),
      type: text("Must be in the profile's catalog, if it has one"),
      workspace: text('The id of the workspace'),
      subject: text("The event's `reference`"),
      time: { type: 'string', format: 'date-time', description: "The event's `occurred_at`" },
      datacontenttype: text('A JSON media type'),
      data: members('Reaches the receiver as it is written here. An empty object, if absent'),
      data_base64: text('In place of `data`: its JSON text'),
      audience: { type: 'string', enum: ['all', 'recipients'] },
      recipients: text(
        "Users' ids with commas between, or the JSON text of an event's `recipients`",
      ),
      workspacedata: text("The JSON text of an event's `workspace_data`"),
      collapsekey: text("The event's `collapse_key`"),
      removerecipients: text("Users' ids with commas between"),
      retract: { type: 'boolean' },
      traceparent: text('The parent of its spans'),
    },
  },
  EventReceipt: {
    type: 'object',
    required: ['id', 'duplicate'],
    properties: { id: { type: 'string' }, duplicate: { type: 'boolean' } },
  },
  EventRefusal: {
    type: 'object',
    required: ['error'],
    properties: {
      error: ERROR,
    },
  },
  OutboxRow: {
    type: 'object',
    required: ['key', 'inserted_at', 'event'],
    additionalProperties: false,
    properties: {
      key: {
        type: 'string',
        pattern: '^[A-Za-z0-9_:-]{1,128}$',
        description: 'No other row ever has it',
      },
      inserted_at: { type: 'string', format: 'date-time' },
      event: text("The event's JSON"),
    },
  },
  OutboxRefusal: {
    type: 'object',
    required: ['error', 'kept'],
    properties: {
      error: ERROR,
      kept: {
        type: 'boolean',
        description: 'It is among the refusals. If not, send the row again',
      },
      workspace: text('Present if the later rows of this workspace must wait behind this one'),
    },
  },
};

const listOf = (name: string, items: Schema): Schema => ({
  type: 'object',
  required: [name],
  properties: { [name]: { type: 'array', items } },
});

function operation(
  operationId: string,
  summary: string,
  requests: Record<string, Schema>,
  answer: Schema,
): Operation & { 'x-callers': string; 'x-roles': string[] } {
  const content = Object.fromEntries(
    Object.entries(requests).map(([type, schema]) => [type, { schema }]),
  );
  return {
    operationId,
    summary,
    description: 'Needs a producer key or the operator key.',
    tags: ['Events'],
    'x-callers': 'producer',
    'x-roles': ['admin'],
    requestBody: { required: true, content },
    responses: {
      202: {
        description: 'Answered once stored',
        content: { 'application/json': { schema: answer } },
      },
      default: {
        description: 'A refusal. With 429 or 503, try again as `Retry-After` says',
        content: { 'application/problem+json': { schema: ref('ProblemDetails') } },
      },
    },
  };
}

/** These routes bypass Nest's router, so Swagger cannot find them by itself. */
export function describeIngest(document: OpenAPIObject): void {
  const one = operation(
    'publishEvent',
    'Publish an event',
    { 'application/json': ref('NewEvent'), 'application/cloudevents+json': ref('CloudEvent') },
    ref('EventReceipt'),
  );
  one.description +=
    ' It also takes a CloudEvent in binary mode, and a batch of CloudEvents, which is answered as at `/v1/events/batch`.';
  const batch = operation(
    'publishEventBatch',
    'Publish events, each with its own result',
    {
      'application/json': { ...listOf('events', ref('NewEvent')), additionalProperties: false },
      'application/cloudevents-batch+json': { type: 'array', items: ref('CloudEvent') },
    },
    listOf('results', { oneOf: [ref('EventReceipt'), ref('EventRefusal')] }),
  );
  const outbox = operation(
    'Events_forwardOutbox',
    "Publish an outbox's rows, as `hookjet relay` does",
    { 'application/json': { ...listOf('rows', ref('OutboxRow')), additionalProperties: false } },
    listOf('results', { oneOf: [ref('EventReceipt'), ref('OutboxRefusal')] }),
  );
  const { '/v1/events': reading, ...others } = document.paths;
  document.paths = {
    '/v1/events': { post: one, ...reading },
    '/v1/events/batch': { post: batch },
    '/v1/events/outbox': { post: Object.assign(outbox, { 'x-idempotent': true }) },
    ...others,
  };
  document.components = {
    ...document.components,
    schemas: { ...document.components?.schemas, ...SCHEMAS },
  };
}
