export interface Recipient {
  readonly user_id: string;
  /** Members added to the event's `data` for this user's endpoints. */
  readonly data?: object;
}

interface EventFields {
  readonly workspace: string;
  readonly type: string;
  /** Give your own to stay idempotent across restarts of your process. */
  readonly id?: string;
  /** Your own name for the thing concerned, to search by. */
  readonly reference?: string;
  readonly occurred_at?: string | Date;
  readonly recipients?: readonly Recipient[];
  readonly remove_recipients?: readonly string[];
  /** Members added to `data` for workspace endpoints. */
  readonly workspace_data?: object;
  readonly collapse_key?: string;
}

export type HookjetEvent<Data extends object = object> = EventFields &
  (
    | { readonly data: Data; readonly retract?: false }
    | { readonly data?: Data; readonly retract: true; readonly collapse_key: string }
  );

export interface Receipt {
  readonly id: string;
  /** Also true when the answer to an earlier try was lost: either way the event is stored once. */
  readonly duplicate: boolean;
}

export interface Refused {
  readonly id: string;
  readonly error: { readonly code: string; readonly detail: string };
}

export type Result = Receipt | Refused;

export interface Fault {
  readonly location: string;
  readonly message: string;
}
