import type { Schemas } from './api';

type NewEvent = Schemas['NewEvent'];

/** `object` in place of the document's open record, so that a value of an interface type fits. */
export interface Recipient extends Omit<NonNullable<NewEvent['recipients']>[number], 'data'> {
  /** Members added to the event's `data` for this user's endpoints. */
  readonly data?: object;
}

type Widened = 'type' | 'data' | 'occurred_at' | 'recipients' | 'workspace_data';

interface EventFields extends Omit<NewEvent, Widened | 'id' | 'retract'> {
  /** Give your own to stay idempotent across restarts of your process. */
  readonly id?: string;
  readonly occurred_at?: string | Date;
  readonly recipients?: readonly Recipient[];
  /** Members added to `data` for workspace endpoints. */
  readonly workspace_data?: object;
}

export type HookjetEvent<
  Data extends object = object,
  Type extends string = string,
> = EventFields & { readonly type: Type } & (
    | { readonly data: Data; readonly retract?: false }
    | { readonly data?: Data; readonly retract: true; readonly collapse_key: string }
  );

/** A catalog maps each event type to its data, as in `{ 'invoice.paid': { invoice: string } }`. */
export type Catalog<Events> = { readonly [Type in keyof Events]: object };

export type AnyCatalog = Readonly<Record<string, object>>;

/** Any one event of a catalog. */
export type EventOf<Events extends Catalog<Events>> = {
  [Type in keyof Events & string]: HookjetEvent<Events[Type], Type>;
}[keyof Events & string];

/** `duplicate` is also true when the answer to an earlier try was lost: it is still stored once. */
export type Receipt = Schemas['EventReceipt'];

/** `id` is the event's `idempotency_key`, if it has that. */
export type Refused = Schemas['EventRefusal'] & { readonly id: string };

export type Result = Receipt | Refused;

export type Fault = Schemas['FieldError'];
