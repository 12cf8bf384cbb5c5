import { createHash, randomBytes } from 'node:crypto';

declare const brand: unique symbol;
type Branded<Value, Name> = Value & { readonly [brand]: Name };

/**
 * Streams and the log name a workspace or endpoint by a random 53-bit number. It is never used
 * again, so old records cannot attach themselves to a later namesake, even after a restore.
 */
export type WorkspaceUid = Branded<number, 'WorkspaceUid'>;
export type EndpointUid = Branded<number, 'EndpointUid'>;

/** 32 hex digits that sort by time: milliseconds, a counter, and the process that made them. */
export type Stamp = Branded<string, 'Stamp'>;

/** Stands for what all workspaces share (profiles, producer keys) wherever a revision is named. */
export const SHARED = 0 as WorkspaceUid;

const to53Bits = (bytes: Buffer): number => Number(bytes.readBigUInt64BE() >> 11n) || 1;

export function newUid<Uid extends WorkspaceUid | EndpointUid>(): Uid {
  return to53Bits(randomBytes(8)) as Uid;
}

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

const origin = randomBytes(7).toString('hex');
let latest = 0;
let prefix = '';
let counter = 0;

export function newStamp(now: number = Date.now()): Stamp {
  if (now > latest) {
    latest = now;
    prefix = hex(now, 12);
    counter = 0;
  }
  return `${prefix}${hex(counter++, 6)}${origin}` as Stamp;
}

export const isStamp = (text: string): boolean => /^[0-9a-f]{32}$/.test(text);

export function timeOf(stamp: Stamp): number {
  return parseInt(stamp.slice(0, 12), 16);
}

/** Sorts before every stamp made at or after `time`. */
export function firstStampAt(time: number): Stamp {
  return hex(Math.max(0, time), 12).padEnd(32, '0') as Stamp;
}

export interface DeliveryKey {
  /** The event's acceptance, so that fanning out twice gives one delivery; new for a redelivery. */
  readonly stamp: Stamp;
  readonly endpoint: EndpointUid;
  /** Its public id, where the profile promises integers. */
  readonly alias?: number;
}

export function aliasFor(stamp: Stamp, endpoint: EndpointUid): number {
  return to53Bits(createHash('sha256').update(`${stamp}.${endpoint}`).digest());
}

export function deliveryId({ stamp, endpoint, alias }: DeliveryKey): string {
  return alias === undefined ? `dlv_${stamp}${hex(endpoint, 14)}` : String(alias);
}

export function parseDeliveryId(id: string): DeliveryKey | { alias: number } | undefined {
  if (/^[1-9]\d{0,15}$/.test(id)) return { alias: Number(id) };
  if (!/^dlv_[0-9a-f]{46}$/.test(id)) return undefined;
  return { stamp: id.slice(4, 36) as Stamp, endpoint: parseInt(id.slice(36), 16) as EndpointUid };
}
