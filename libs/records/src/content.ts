import type { Content } from './event';
import { blobAt, decodeFrame, encodeFrame } from './frame';

/** Each recipient has the blob at its index, and the workspace has one more. */
interface StoredAdditions {
  users: string[];
  /** The recipients who have no addition. A collapse may bring others, whom the log lists too. */
  plain?: string[];
}

/** All of an event's content but its data, as one frame. Most events have none. */
export function encodeAdditions({ workspaceData, recipients }: Content): Buffer | undefined {
  const users: string[] = [];
  const plain: string[] = [];
  const blobs: Buffer[] = [];
  for (const { userId, data } of recipients) {
    (data ? users : plain).push(userId);
    if (data) blobs.push(data);
  }
  if (workspaceData) blobs.push(workspaceData);
  if (blobs.length + plain.length === 0) return undefined;
  const head: StoredAdditions = plain.length > 0 ? { users, plain } : { users };
  return encodeFrame(head, blobs);
}

/** The recipients who have an addition come first. */
export function decodeContent(data: Buffer, additions: Buffer | undefined): Content {
  if (!additions) return { data, recipients: [] };
  const { head, blobs } = decodeFrame<StoredAdditions>(additions);
  const { users, plain = [] } = head;
  const recipients = [
    ...users.map((userId, at) => ({ userId, data: blobAt(blobs, at) })),
    ...plain.map((userId) => ({ userId })),
  ];
  return { data, workspaceData: blobs[users.length], recipients };
}
