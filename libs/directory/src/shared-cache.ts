import { type Profile, ProfileBook, type ProfileDocument } from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { Freshness } from './freshness';
import type { OpenChanges } from './open-changes';
import { readRevisions } from './queries';
import { readShared } from './read-shared';

export interface ProducerGrant {
  readonly id: string;
  readonly name: string;
  /** The ids of the workspaces that it may publish to; null for all. */
  readonly workspaces: ReadonlySet<string> | null;
}

/** The profiles and producer keys, which are few and always cached whole. */
export class SharedCache {
  readonly freshness = new Freshness();
  profiles = new ProfileBook(new Map<string, ProfileDocument>());
  producerKeys = new Map<string, ProducerGrant>();
  /** Outlives a profile's row, so that a snapshot from before a restore still works. */
  private readonly known = new Map<string, Profile>();
  /** By their digests. */
  private documents = new Map<string, ProfileDocument>();
  private readonly reads = new Batcher(() => this.read());
  private readonly checks = new Batcher(() => readRevisions(this.pool, [SHARED]));

  constructor(
    private readonly pool: Pool,
    private readonly openChanges: OpenChanges,
  ) {}

  profile(name: string): Profile {
    const profile = this.known.get(name);
    if (!profile) throw new Error(`the profile ${name} is not known to this release`);
    return profile;
  }

  async load(minRevision: number): Promise<void> {
    const target = this.freshness.want(minRevision);
    if (!this.freshness.hasReached(target)) await this.reads.add(SHARED);
  }

  /** Does not rely on having heard of the latest change. */
  async loadLatest(): Promise<void> {
    const [latest] = await this.checks.add(SHARED);
    await this.load(latest?.revision ?? 0);
  }

  private async read(): Promise<void> {
    if (!this.freshness.isStale) return;
    const target = this.freshness.want(0);
    await this.openChanges.waitOut(SHARED);
    const had = this.documents;
    const { revision, profiles, producerKeys } = await readShared(this.pool, [...had.keys()]);
    if (this.freshness.record(revision, target)) {
      const stored = new Map<string, ProfileDocument>();
      this.documents = new Map();
      for (const [name, digest, sent] of profiles) {
        const document = sent ?? (had.get(digest) as ProfileDocument);
        stored.set(name, document);
        this.documents.set(digest, document);
      }
      this.profiles = new ProfileBook(stored);
      for (const name of this.profiles.names()) {
        const profile = this.profiles.get(name);
        if (profile) this.known.set(name, profile);
      }
      this.producerKeys = new Map(
        producerKeys.map(({ tokenHash, workspaces, id, name }) => [
          tokenHash,
          { id, name, workspaces: workspaces && new Set(workspaces) },
        ]),
      );
    }
  }
}
