import { EVENT_ID } from '@hookjet/payload';
import { checkPattern, type Selection } from '@hookjet/policy';
import { firstStampAt, type WorkspaceUid } from '@hookjet/records';
import { type FieldFault, Flag, given, Id, Problem, Text, TextList, Time } from '../http';

const optional = true;
const NAMES = { optional, min: 1, max: 128 };

/** The events that meet all of the fields that are given. */
export class SelectionInput {
  @TextList({ ...NAMES, maxItems: 100, description: 'Names or patterns' }) event_types?: string[];
  @Time({ optional, description: 'Accepted at or after this time' }) since?: Date;
  @Time({ optional, description: 'Accepted before this time' }) until?: Date;
  @TextList({ ...NAMES, maxItems: 1000 }) event_ids?: string[];
  @Text({ optional, min: 1, max: 1024 }) reference?: string;
  @Id({ optional, description: "A user's id" }) recipient?: string;
  @Id({ optional, description: 'Of the key that published them' }) producer_key_id?: string;
  @Flag({ optional, description: 'Count the events, and change nothing' }) dry_run?: boolean;
}

export class OperatorSelectionInput extends SelectionInput {
  @TextList({ ...NAMES, maxItems: 1000, description: 'Their ids. By default, all' })
  workspaces?: string[];

  @Id({ optional, description: 'The name of the source that they were read from' }) source?: string;
}

const SELECTING = new Set<string>([
  'event_types',
  'since',
  'until',
  'event_ids',
  'reference',
  'recipient',
  'producer_key_id',
  'source',
  'workspaces',
] satisfies (keyof OperatorSelectionInput)[]);

/** The names of those that were given, of the fields that select. */
export const fieldsOf = (input: SelectionInput): string[] =>
  Object.keys(given(input)).filter((name) => SELECTING.has(name));

function* faultsIn(input: OperatorSelectionInput): Iterable<FieldFault> {
  const { event_types, since, until } = input;
  for (const location of ['event_types', 'event_ids', 'workspaces'] as const) {
    if (input[location]?.length === 0) yield { location, message: 'must not be empty' };
  }
  for (const [index, pattern] of (event_types ?? []).entries()) {
    const message = checkPattern(pattern);
    if (message) yield { location: `event_types[${index}]`, message };
  }
  for (const [index, id] of (input.event_ids ?? []).entries()) {
    if (!EVENT_ID.test(id.trim()))
      yield { location: `event_ids[${index}]`, message: 'is not an event id' };
  }
  if (input.producer_key_id?.startsWith('key_') === false) {
    yield {
      location: 'producer_key_id',
      message: "must be the key's id (key_…), not its name or token",
    };
  }
  if (since && since.getTime() >= Math.min(until?.getTime() ?? Infinity, Date.now())) {
    yield { location: 'since', message: 'must be in the past, and before until' };
  }
}

export function requireSound(input: OperatorSelectionInput): void {
  const faults = [...faultsIn(input)];
  if (faults.length > 0) throw Problem.invalid(faults);
}

export function requireSomeField(input: SelectionInput): void {
  if (fieldsOf(input).length > 0) return;
  const message = 'selects nothing: give at least one field that selects events, such as since';
  throw Problem.field('body', message, 'EMPTY_SELECTION');
}

/** Of the events that have been accepted by now. */
export function selectionOf(
  input: OperatorSelectionInput,
  workspaces: readonly WorkspaceUid[] | undefined,
): Selection {
  return {
    workspaces,
    from: input.since && firstStampAt(input.since.getTime()),
    before: firstStampAt(Math.min(input.until?.getTime() ?? Infinity, Date.now() + 1)),
    eventTypes: input.event_types,
    eventIds: input.event_ids?.map((id) => id.trim()),
    reference: input.reference,
    recipient: input.recipient,
    producerKeyId: input.producer_key_id,
    source: input.source,
  };
}
