import type { Content } from './event';
import { blobAt, decodeFrame, encodeFrame } from './frame';

/** Each recipient has the blob at its index, and the workspace has one more. */
interface StoredAdditions {
  users: string[];
}

/** All of an event's content but its data, as one frame. Most events have none. */
export function encodeAdditions({ workspaceData, recipients }: Content): Buffer | undefined {
  const users: string[] = [];
  const blobs: Buffer[] = [];
  for (const { userId, data } of recipients) {
    if (!data) continue;
    users.push(userId);
    blobs.push(data);
  }
  if (workspaceData) blobs.push(workspaceData);
  return blobs.length > 0 ? encodeFrame({ users } satisfies StoredAdditions, blobs) : undefined;
}

/** It lists only the recipients who have an addition. */
export function decodeContent(data: Buffer, additions: Buffer | undefined): Content {
  if (!additions) return { data, recipients: [] };
  const { head, blobs } = decodeFrame<StoredAdditions>(additions);
  const recipients = head.users.map((userId, at) => ({ userId, data: blobAt(blobs, at) }));
  return { data, workspaceData: blobs[recipients.length], recipients };
}
