import { hash } from 'node:crypto';
import type { Position } from './event';
import { blobAt, decodeFrame, encodeFrame, isListOf, isText, requireShape } from './frame';
import type { WorkspaceUid } from './ids';

/** Enough that no two keys share one, by chance or by design. */
export const FINGERPRINT_BYTES = 16;

/** Stands for a key of one workspace. It is text with a byte in each character. */
export function fingerprintOf(workspace: WorkspaceUid, key: string): string {
  return hash('sha256', `${workspace}.${key}`, 'binary').slice(0, FINGERPRINT_BYTES);
}

/** The keys of one message of EVENTS. */
export interface ClaimPart {
  readonly partition: number;
  /** One after the other. */
  readonly fingerprints: string;
  /** Only for events that were stored before the claim: where they are, and since when they have had their keys. */
  readonly stored?: Position;
}

/** A writer has done with a claim. It `isWhole` if an event was stored for each of its keys. */
export type ClaimEnd = readonly [name: string, isWhole: boolean];

/** What CLAIMS holds: the keys that a process is about to store events under. */
export interface Claim {
  /** No other claim has it, in any stream. */
  readonly name: string;
  readonly parts: readonly ClaimPart[];
  /** Of the same writer's earlier claims. */
  readonly ends: readonly ClaimEnd[];
}

type StoredPart = [partition: number, keys: number, sequence?: number, time?: number];

interface StoredClaim extends Omit<Claim, 'parts'> {
  readonly parts: StoredPart[];
}

/** The `Nats-Msg-Id` of a part's message. */
export const messageIdOf = ({ name }: Pick<Claim, 'name'>, part: number): string =>
  `${name}.${part}`;

export function encodeClaim({ name, parts, ends }: Claim): Buffer {
  const tuples = parts.map(({ partition, fingerprints, stored }): StoredPart => {
    const keys = fingerprints.length / FINGERPRINT_BYTES;
    return stored ? [partition, keys, stored.sequence, stored.time] : [partition, keys];
  });
  const all = Buffer.from(parts.map(({ fingerprints }) => fingerprints).join(''), 'latin1');
  return encodeFrame({ name, parts: tuples, ends } satisfies StoredClaim, [all]);
}

const isPart = (part: unknown): boolean =>
  isListOf(part, Number.isInteger) && (part as number[]).length >= 2;

export function decodeClaim(frame: Buffer): Claim {
  const { head, blobs } = decodeFrame<StoredClaim>(frame);
  const { name, parts: tuples, ends } = head;
  requireShape(isText(name) && isListOf(tuples, isPart) && isListOf(ends, Array.isArray), 'claim');
  const all = blobAt(blobs, 0);
  let offset = 0;
  const parts = tuples.map(([partition, keys, sequence, time = 0]): ClaimPart => ({
    partition,
    fingerprints: all.toString('latin1', offset, (offset += keys * FINGERPRINT_BYTES)),
    stored: sequence === undefined ? undefined : { sequence, time },
  }));
  requireShape(offset === all.length, 'list of keys');
  return { name, parts, ends };
}
