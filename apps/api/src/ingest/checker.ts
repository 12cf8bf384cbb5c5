import { createHash } from 'node:crypto';
import { Directory, type WorkspaceSnapshot } from '@hookjet/directory';
import {
  BrokenBatch,
  canonicalEvent,
  checkDraft,
  type EventDraft,
  Refusal,
  shortened,
  type UnreadEvent,
} from '@hookjet/payload';
import { type Profile, SchemaAllowance } from '@hookjet/profiles';
import { Injectable } from '@nestjs/common';
import { Turn } from '../http';
import type { Publisher } from './call';
import { isRefused, type Refused } from './result';
import { Tally } from './tally';

interface ProfileHolder {
  readonly profile: Profile;
}

/** One endpoint for each other profile in use. Holders are kept, since a profile can change under them. */
const otherProfiles = new WeakMap<WorkspaceSnapshot, readonly ProfileHolder[]>();

function findOtherProfiles(workspace: WorkspaceSnapshot): ProfileHolder[] {
  const holders = new Map<string, ProfileHolder>();
  for (const endpoint of workspace.endpoints.values()) holders.set(endpoint.profile.name, endpoint);
  holders.delete(workspace.profile.name);
  return [...holders.values()];
}

/** The names that flat envelopes take here: the workspace's, and those of endpoints on another profile. */
function reservedNamesIn(workspace: WorkspaceSnapshot): ReadonlySet<string> {
  let others = otherProfiles.get(workspace);
  if (!others) otherProfiles.set(workspace, (others = findOtherProfiles(workspace)));
  if (others.length === 0) return workspace.profile.reservedNames;
  return new Set([workspace, ...others].flatMap(({ profile }) => [...profile.reservedNames]));
}

/** An event as read, or why it could not be. */
export type Reading = EventDraft | Refused;

/** An event that its workspace takes. */
export interface CheckedEvent {
  readonly draft: Omit<EventDraft, 'parsed'>;
  readonly workspace: WorkspaceSnapshot;
}

export type Verdict = CheckedEvent | Refused;

/** Parsed data can be many times the size of its bytes, so a batch is parsed this much at a time. */
export const PART_BYTES = 256 * 1024;

type Workspaces = Map<string, WorkspaceSnapshot | Refused>;

/** A workspace that the key may not use looks the same as one that does not exist. */
function unknownWorkspace(id: string, { source }: Publisher): Refused {
  const message = `"${shortened(id)}" does not exist, or the ${source ? 'source' : 'key'} is not for it`;
  return new Refusal('WORKSPACE_NOT_FOUND', `workspace: ${message}`, [
    { location: 'workspace', message },
  ]);
}

const named = (verdict: Verdict, { workspace, type, id, reference }: EventDraft): Verdict =>
  isRefused(verdict) ? verdict.naming({ workspace, type, id, reference }) : verdict;

/** Holds events against their workspaces, before any of them is stored. */
@Injectable()
export class Checker {
  constructor(
    private readonly directory: Directory,
    private readonly tally: Tally,
  ) {}

  async checkBatch(
    producer: Publisher,
    events: readonly UnreadEvent[],
    digest: RequestDigest | undefined,
  ): Promise<Verdict[] | Refused> {
    const turn = new Turn();
    const allowance = new SchemaAllowance();
    const parts: Verdict[][] = [];
    let part: Reading[] = [];
    let bytes = 0;
    for (const event of events) {
      if (bytes >= PART_BYTES) {
        parts.push(await this.check(producer, part, digest, allowance));
        [part, bytes] = [[], 0];
      }
      if (turn.isOver) await turn.next();
      const reading = event.read();
      if (reading instanceof BrokenBatch) return reading.refusal;
      part.push(reading);
      bytes += event.size;
    }
    return parts.flat().concat(await this.check(producer, part, digest, allowance));
  }

  async check(
    producer: Publisher,
    readings: readonly Reading[],
    digest: RequestDigest | undefined,
    allowance?: SchemaAllowance,
  ): Promise<Verdict[]> {
    const workspaces = await this.findWorkspaces(producer, readings);
    const turn = new Turn();
    const verdicts: Verdict[] = [];
    for (const reading of readings) {
      // Never before the first, so that single events keep the order in which they came.
      if (verdicts.length > 0 && turn.isOver) await turn.next();
      digest?.add(reading);
      if (isRefused(reading)) {
        verdicts.push(reading);
        continue;
      }
      const id = reading.workspace;
      const workspace = workspaces.get(id) ?? unknownWorkspace(id, producer);
      verdicts.push(named(this.judge(reading, workspace, allowance), reading));
    }
    return verdicts;
  }

  private judge(
    draft: EventDraft,
    workspace: WorkspaceSnapshot | Refused,
    allowance?: SchemaAllowance,
  ): Verdict {
    if (isRefused(workspace)) return workspace;
    try {
      const refusal = checkDraft(draft, workspace.profile, reservedNamesIn(workspace), allowance);
      return refusal ?? { draft: Object.assign(draft, { parsed: undefined }), workspace };
    } catch (error) {
      return this.tally.explain(error);
    }
  }

  /** Only a workspace that this process has not loaded waits for Postgres. */
  private async findWorkspaces(
    producer: Publisher,
    readings: readonly Reading[],
  ): Promise<Workspaces> {
    const found: Workspaces = new Map();
    const loads = new Map<string, Promise<void>>();
    for (const reading of readings) {
      if (isRefused(reading)) continue;
      const id = reading.workspace;
      if (found.has(id) || loads.has(id) || producer.workspaces?.has(id) === false) continue;
      const workspace = this.directory.peekById(id);
      if (workspace) found.set(id, workspace);
      else loads.set(id, this.loadInto(found, id));
    }
    if (loads.size > 0) await Promise.all(loads.values());
    return found;
  }

  private async loadInto(found: Workspaces, id: string): Promise<void> {
    const workspace = await this.directory
      .loadById(id)
      .catch((error: unknown) => this.tally.explain(error));
    if (workspace) found.set(id, workspace);
  }
}

/** Tells one request under an `Idempotency-Key` from another, by what its events say. */
export class RequestDigest {
  private readonly hash = createHash('sha256');

  /** `keyHash` is of the producer and their key. */
  constructor(readonly keyHash: string) {
    this.hash.update(keyHash);
  }

  add(reading: Reading): void {
    this.hash.update(isRefused(reading) ? JSON.stringify(reading.detail) : canonicalEvent(reading));
  }

  finish(): string {
    return this.hash.digest('hex');
  }
}
