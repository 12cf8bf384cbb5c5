import { timeOf } from '@hookjet/records';
import type { ResolvedDocument } from './document';
import { merge } from './inheritance';
import { isObject, type JsonObject } from './json';
import type { Envelope, EnvelopeValues, Scope } from './profile';
import { fillTemplate, parseTemplate } from './template';

/** Stands for the event's data: as a member's value, or spread out under the name `...`. */
export const DATA = '{data}';
export const SPREAD = '...';

type Reader = (values: EnvelopeValues, scope: Scope) => string | number | null;

let latest = { time: NaN, text: '' };

/** A batch's events share their times, and formatting one costs more than the rest of an envelope. */
function isoTimeOf(time: number): string {
  if (time !== latest.time) latest = { time, text: new Date(time).toISOString() };
  return latest.text;
}

export const ENVELOPE_VALUES = {
  id: ({ event, messageId }) => messageId ?? event.id,
  event_id: ({ event }) => event.id,
  type: ({ event }) => event.type,
  reference: ({ event }) => event.reference ?? null,
  occurred_at: ({ event }) => isoTimeOf(event.occurredAt),
  occurred_at_unix: ({ event }) => Math.floor(event.occurredAt / 1000),
  accepted_at: ({ event }) => isoTimeOf(timeOf(event.acceptance)),
  workspace_id: ({ workspace }) => workspace.id,
  workspace_name: ({ workspace }) => workspace.name,
  workspace_external_id: ({ workspace }) => workspace.externalId ?? workspace.id,
  scope: (_, scope) => scope,
  null: () => null,
} satisfies Record<string, Reader>;

type Piece = string | ((values: EnvelopeValues) => string);

/** The members that go out, in order: null drops one, and spread data comes last. */
function membersOf(object: JsonObject): [string, unknown][] {
  return Object.entries(object)
    .filter(([, value]) => value !== null)
    .sort(([a], [b]) => Number(a === SPREAD) - Number(b === SPREAD));
}

export function layoutFor(document: ResolvedDocument, scope: Scope): JsonObject {
  const additions = scope === 'workspace' ? document.workspace_envelope : null;
  return merge(document.envelope, additions ?? {});
}

/** A placeholder on its own keeps its JSON type; inside other text it becomes text. */
function textPiece(text: string, scope: Scope): Piece {
  const template = parseTemplate<keyof typeof ENVELOPE_VALUES>(text);
  const [first] = template.names;
  if (!first) return JSON.stringify(text);
  const read: Reader = ENVELOPE_VALUES[first];
  if (text === `{${first}}`) return (values) => JSON.stringify(read(values, scope));
  return (values) =>
    JSON.stringify(
      fillTemplate(template, (name) => String(ENVELOPE_VALUES[name](values, scope) ?? '')),
    );
}

function join(pieces: readonly Piece[], values: EnvelopeValues): string {
  let text = '';
  for (const piece of pieces) text += typeof piece === 'string' ? piece : piece(values);
  return text;
}

/** Turns a layout into the JSON text before and after the data's members. */
export class CompiledEnvelope implements Envelope {
  /** The names beside the data's own, if it is spread. */
  readonly reservedNames: string[] = [];
  private readonly opening: Piece[] = [];
  private readonly closing: Piece[] = [];
  private pieces = this.opening;

  constructor(
    readonly layout: JsonObject,
    private readonly scope: Scope,
  ) {
    this.addValue(layout);
  }

  before(values: EnvelopeValues, hasMembers: boolean): string {
    const text = join(this.opening, values);
    return hasMembers && this.reservedNames.length > 0 ? `${text},` : text;
  }

  after(values: EnvelopeValues): string {
    return join(this.closing, values);
  }

  private addValue(value: unknown): void {
    if (value === DATA) this.addObject({ [SPREAD]: DATA });
    else if (isObject(value)) this.addObject(value);
    else if (Array.isArray(value)) this.addList(value);
    else this.add(typeof value === 'string' ? textPiece(value, this.scope) : JSON.stringify(value));
  }

  private addObject(object: JsonObject): void {
    const members = membersOf(object);
    this.add('{');
    members.forEach(([name, value], index) => {
      if (name === SPREAD) {
        this.reservedNames.push(...members.slice(0, index).map(([sibling]) => sibling));
        this.pieces = this.closing;
      } else {
        this.add(`${index ? ',' : ''}${JSON.stringify(name)}:`);
        this.addValue(value);
      }
    });
    this.add('}');
  }

  private addList(items: readonly unknown[]): void {
    this.add('[');
    items.forEach((item, index) => {
      if (index) this.add(',');
      this.addValue(item);
    });
    this.add(']');
  }

  private add(piece: Piece): void {
    const last = this.pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string')
      this.pieces.splice(-1, 1, last + piece);
    else this.pieces.push(piece);
  }
}
