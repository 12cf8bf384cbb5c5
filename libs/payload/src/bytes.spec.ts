import fc from 'fast-check';
import { ProfileBook } from '@hookjet/profiles';
import { newStamp } from '@hookjet/records';
import { collapse, mergeObjects, readEvent, readMessage, renderBody, splitBatch } from './index';
import { nameOf, scanLevel } from './scanner';
import { withoutMembers } from './splice';

const SEEDED = { seed: 8470, numRuns: 300 };
const limits = {
  maxEventBytes: 1e6,
  maxEventDepth: 256,
  maxRecipients: 100,
  maxBatchEvents: 100,
  maxBatchBytes: 1e7,
};

// JSON as text, in spellings that parsing and writing again would change.
const space = fc.constantFrom('', '', ' ', '\t', '\r\n  ');
const piece = fc.constantFrom(
  ...[
    '\\"',
    '\\\\',
    '\\/',
    '\\u00e9',
    '\\ud800',
    '\\u0000',
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    'é',
    '漢',
    '🚀',
    ' ',
  ],
  ...['a', 'x'.repeat(45), 'y'.repeat(47)],
);
const string = fc.array(piece, { maxLength: 6 }).map((pieces) => `"${pieces.join('')}"`);
const scalar = fc.oneof(
  string,
  fc.constantFrom('9007199254740993', '1.10', '-0', '1E+400', 'true', 'false', 'null'),
);
const padded = (text) => fc.tuple(space, text, space).map((parts) => parts.join(''));
const wrap = (open, items, close) =>
  fc.tuple(items, space).map(([each, inside]) => `${open}${each.join(',') || inside}${close}`);
const membersOf = (value, prefix = '') =>
  fc.uniqueArray(
    fc.tuple(
      string.map((name) => `"${prefix}${name.slice(1)}`),
      value,
    ),
    {
      maxLength: 4,
      selector: ([name]) => JSON.parse(name),
    },
  );
const written = (members) =>
  members.chain((each) =>
    fc.tuple(
      ...each.map(([name, value]) =>
        fc
          .tuple(padded(fc.constant(name)), padded(fc.constant(value)))
          .map((pair) => pair.join(':')),
      ),
    ),
  );
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    scalar,
    wrap('[', fc.array(padded(tie('value')), { maxLength: 3 }), ']'),
    wrap('{', written(membersOf(tie('value'))), '}'),
  ),
}));
const object = (prefix) => wrap('{', written(membersOf(value, prefix)), '}');

const depthOf = (parsed) =>
  typeof parsed === 'object' && parsed !== null
    ? 1 + Math.max(0, ...Object.values(parsed).map(depthOf))
    : 0;

const payloads = fc.record({
  data: object('d'),
  forWorkspace: object('w'),
  forUsers: fc.array(object('u'), { maxLength: 3 }),
});

/** The event's text, with its fields in any order. */
const eventText = payloads.chain((parts) => {
  const recipients = parts.forUsers.map((data, index) =>
    index % 2
      ? `{"user_id":"u${index}","data":${data}}`
      : `{ "d\\u0061ta" : ${data} , "user_id" : "u${index}" }`,
  );
  const fields = [
    ['"workspace"', '"acme"'],
    ['"type"', '"a.b"'],
    ['"data"', parts.data],
    ['"workspace_data"', parts.forWorkspace],
    ['"recipients"', `[${recipients.join(' , ')}]`],
  ];
  return wrap('{', written(fc.shuffledSubarray(fields, { minLength: fields.length })), '}').map(
    (text) => ({ text, parts }),
  );
});

const payloadsOf = (draft) => ({
  data: String(draft.data),
  forWorkspace: String(draft.workspaceData),
  forUsers: draft.recipients.map(({ data }) => String(data)),
});

describe('for any JSON', () => {
  it('the scanner finds the names, values and depth that the parser does', () => {
    fc.assert(
      fc.property(object(''), (text) => {
        const json = Buffer.from(text);
        const { children, end, depth } = scanLevel(json, 0);
        const found = children.map((span) => [
          nameOf(json, span),
          JSON.parse(json.toString('utf8', span.start, span.end)),
        ]);
        expect(found).toEqual(Object.entries(JSON.parse(text)));
        expect({ end, depth }).toEqual({ end: json.length, depth: depthOf(JSON.parse(text)) });
      }),
      SEEDED,
    );
  });

  it('an event keeps the bytes of its payloads, alone or in a batch', () => {
    fc.assert(
      fc.property(fc.array(eventText, { maxLength: 3 }), space, (events, gap) => {
        const batch = `${gap}{"events":${gap}[${events.map(({ text }) => text).join(`${gap},${gap}`)}${gap}]}`;
        const expected = events.map(({ parts }) => ({ ...parts }));
        expect(
          splitBatch(Buffer.from(batch), limits).map(({ read }) => payloadsOf(read())),
        ).toEqual(expected);
        expect(
          events.map(({ text }) => payloadsOf(readEvent(Buffer.from(gap + text + gap), limits))),
        ).toEqual(expected);
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  const withValues = (reading) =>
    reading.parsed
      ? { ...reading, parsed: [reading.parsed.data, reading.parsed.additions] }
      : reading;

  it('a message reads the same as its compact JSON', () => {
    fc.assert(
      fc.property(payloads, ({ data, forWorkspace, forUsers }) => {
        const users = [...forUsers, '{}'];
        const message = {
          workspace: 'äcme',
          type: 'a.b',
          data: Buffer.from(data),
          workspace_data: Buffer.from(forWorkspace),
          recipients: users.map((each, index) => ({
            user_id: `u${index}`,
            data: Buffer.from(each),
          })),
        };
        const recipients = users.map((each, index) => `{"user_id":"u${index}","data":${each}}`);
        const text = `{"workspace":"äcme","type":"a.b","data":${data},"workspace_data":${forWorkspace},"recipients":[${recipients}]}`;
        for (const maxEventDepth of [5, 256]) {
          const given = { ...limits, maxEventDepth };
          expect(withValues(readMessage(message, given))).toEqual(
            withValues(readEvent(Buffer.from(text), given)),
          );
        }
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  it('splicing adds members and removes them again without touching a value', () => {
    fc.assert(
      fc.property(object('d'), object('a'), (data, addition) => {
        const merged = mergeObjects(Buffer.from(data), Buffer.from(addition));
        expect(JSON.parse(String(merged))).toEqual({
          ...JSON.parse(data),
          ...JSON.parse(addition),
        });
        for (const part of [data, addition])
          expect(String(merged)).toContain(part.slice(1, -1).trim());
        const stripped = withoutMembers(merged, new Set(Object.keys(JSON.parse(addition))));
        expect(JSON.parse(String(stripped))).toEqual(JSON.parse(data));
      }),
      SEEDED,
    );
  });

  it('a body is valid JSON around the same bytes, nested or flat', () => {
    const profiles = new ProfileBook(new Map());
    const workspace = { id: 'acme', name: 'Ä "c" me', externalId: 1 };
    const head = { id: 'e1', type: 'a.b', occurredAt: 0, acceptance: newStamp(0) };
    fc.assert(
      fc.property(object('d'), object('a'), (data, addition) => {
        const render = (name) =>
          String(
            renderBody({
              profile: profiles.get(name),
              event: { head, data: Buffer.from(data), recipients: [] },
              workspace,
              scope: 'workspace',
              addition: Buffer.from(addition),
            }),
          );
        const members = { ...JSON.parse(data), ...JSON.parse(addition) };
        expect(JSON.parse(render('faylee'))).toMatchObject({
          workspace: { id: 1, name: workspace.name },
        });
        expect(JSON.parse(render('faylee')).data).toEqual(members);
        expect(JSON.parse(render('fellow'))).toEqual({
          event_type: 'a.b',
          scope: 'workspace',
          ...members,
        });
        for (const name of ['faylee', 'fellow'])
          expect(render(name)).toContain(data.slice(1, -1).trim());
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });
});

describe('collapsing', () => {
  const held = (id, data, recipients, removeRecipients) => ({
    head: { id, removeRecipients },
    data: Buffer.from(data),
    recipients: Object.entries(recipients).map(([userId, each]) => ({
      userId,
      data: each && Buffer.from(each),
    })),
  });
  const additions = ({ recipients }) =>
    Object.fromEntries(recipients.map(({ userId, data }) => [userId, data?.toString()]));

  it('gives the last event to all recipients, with their latest additions, less the removed', () => {
    const event = collapse([
      held('e1', '{"n":1}', { ann: '{"a":1}', bob: '{"b":1}', cy: undefined, di: '{"d":1}' }),
      held('e2', '{"n":2}', { ann: '{"a":2}' }, ['bob', 'di']),
      held('e3', '{"n":3}', { di: '{"d":3}' }),
    ]);
    expect([event.head.id, String(event.data)]).toEqual(['e3', '{"n":3}']);
    expect(additions(event)).toStrictEqual({ ann: '{"a":2}', cy: undefined, di: '{"d":3}' });
  });

  it('drops a member of an earlier addition that the final data has too', () => {
    const event = collapse([
      held('e1', '{}', { ann: '{"done": false, "p": 1.10}' }),
      held('e2', '{"done":true}', {}),
    ]);
    expect(additions(event)).toEqual({ ann: '{"p": 1.10}' });
  });
});
