import type { AcceptedEvent } from '@hookjet/records';
import type { EventDraft } from './draft';
import { nameOf, scanContainer, type Span, spanOfValue } from './scanner';

const NUMBER = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;

/** By its digits, since a double cannot tell 9007199254740993 from its neighbour. */
function canonicalScalar(text: string): string {
  if (text.startsWith('"')) return JSON.stringify(JSON.parse(text));
  const [, sign, whole, fraction = '', exponent = '0'] = NUMBER.exec(text) ?? [];
  if (whole === undefined) return text;
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  const power = Number(exponent) - fraction.length + digits.length - end;
  if (end === 0) return '0';
  return Number.isSafeInteger(power) ? `${sign}${digits.slice(0, end)}e${power}` : text;
}

/** One spelling for a JSON value, whatever its spacing, escapes and order of members. */
function canonical(json: Buffer, start: number, nameStart: number): Span & { text: string } {
  const opening = String.fromCharCode(json[start] as number);
  if (opening !== '{' && opening !== '[') {
    const span = spanOfValue(json, start, nameStart);
    return { ...span, text: canonicalScalar(json.toString('utf8', start, span.end)) };
  }
  const { children, ...span } = scanContainer(json, start, nameStart, canonical);
  if (opening === '[') return { ...span, text: `[${children.map(({ text }) => text).join()}]` };
  const members = children.map((each) => `${JSON.stringify(nameOf(json, each))}:${each.text}`);
  return { ...span, text: `{${members.sort().join()}}` };
}

const EMPTY = Buffer.from('{}');

function sameObject(one: Buffer = EMPTY, other: Buffer = EMPTY): boolean {
  return one.equals(other) || canonical(one, 0, 0).text === canonical(other, 0, 0).text;
}

function sameRecipients(one: AcceptedEvent, other: AcceptedEvent): boolean {
  const additions = new Map(one.recipients.map(({ userId, data }) => [userId, data]));
  return (
    additions.size === other.recipients.length &&
    other.recipients.every(
      ({ userId, data }) => additions.has(userId) && sameObject(additions.get(userId), data),
    )
  );
}

const removalsOf = ({ head }: AcceptedEvent): string =>
  JSON.stringify([...new Set(head.removeRecipients)].sort());

/**
 * The first field in which two events differ, or undefined if one repeats the other. `occurred_at`
 * and `reference` only describe an event, and a producer may well make them afresh for each try.
 */
export function differenceBetween(one: AcceptedEvent, other: AcceptedEvent): string | undefined {
  if (one.head.type !== other.head.type) return 'type';
  if (Boolean(one.head.retract) !== Boolean(other.head.retract)) return 'retract';
  if (one.head.collapseKey !== other.head.collapseKey) return 'collapse_key';
  if (one.head.audience !== other.head.audience) return 'audience';
  if (!sameObject(one.data, other.data)) return 'data';
  if (!sameObject(one.workspaceData, other.workspaceData)) return 'workspace_data';
  if (!sameRecipients(one, other)) return 'recipients';
  return removalsOf(one) === removalsOf(other) ? undefined : 'remove_recipients';
}

/** One spelling for everything that a producer said of an event. */
export function canonicalEvent(draft: EventDraft): string {
  const text = (json: Buffer = EMPTY): string => canonical(json, 0, 0).text;
  const { workspace, type, id, idempotencyKey, reference, occurredAt, collapseKey } = draft;
  return JSON.stringify([
    [workspace, type, id, idempotencyKey, reference, occurredAt, collapseKey, draft.retract],
    [text(draft.data), text(draft.workspaceData), draft.removeRecipients],
    draft.recipients.map(({ userId, data }) => [userId, text(data)]),
    ...(draft.audience ? [draft.audience] : []),
  ]);
}
