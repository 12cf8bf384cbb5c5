import type { Ban } from '@hookjet/policy';
import { parseProfile, type Profile, ProfileBook, type ProfileDocument } from '@hookjet/profiles';
import { SHARED } from '@hookjet/records';
import type { OperatorKey, Suspension } from '@hookjet/storage';
import type { Pool } from 'pg';
import { Batcher } from './batcher';
import { Freshness } from './freshness';
import { readRevisions } from './queries';
import type { OpenChanges } from './revisions';
import { bansOf } from './queries';

interface SharedReading {
  revision: number;
  installation: Suspension;
  banned: Ban[];
  /** The JSON is null if its digest was given as known. */
  profiles: [name: string, digest: string, json: string | null][];
  producerKeys: { id: string; name: string; tokenHash: string; workspaces: string[] | null }[];
  operatorKeys: (OperatorGrant & { tokenHash: string })[];
}

/** A catalog can be megabytes, so one that has not changed is not sent and parsed again. */
async function readShared(pool: Pool, knownDigests: string[]): Promise<SharedReading> {
  const { rows } = await pool.query<SharedReading>(
    `select revision::float8,
       (select json_build_object('suspended', suspended, 'resumedAt', resumed_at)
        from installation) as installation,
       ${bansOf('is null')} as banned,
       (select coalesce(json_agg(json_build_array(
          name, digest, case when digest <> all($1::text[]) then document end)), '[]')
        from profiles, encode(sha256(convert_to(document, 'UTF8')), 'hex') as digest) as profiles,
       (select coalesce(json_agg(k), '[]')
        from (select id, name, token_hash as "tokenHash", workspaces from producer_keys) k) as "producerKeys",
       (select coalesce(json_agg(k), '[]')
        from (select id, name, role, token_hash as "tokenHash" from operator_keys) k) as "operatorKeys"
     from revisions where uid = ${SHARED}`,
    [knownDigests],
  );
  if (!rows[0]) throw new Error('the revisions table lacks its shared row');
  return rows[0];
}

export interface ProducerGrant {
  readonly id: string;
  readonly name: string;
  /** The ids of the workspaces that it may publish to; null for all. */
  readonly workspaces: ReadonlySet<string> | null;
}

export type OperatorGrant = Readonly<Pick<OperatorKey, 'id' | 'name' | 'role'>>;

/** The profiles, the provider's keys, and the installation's suspension and bans, always cached whole. */
export class SharedCache {
  readonly freshness = new Freshness();
  profiles = new ProfileBook(new Map<string, ProfileDocument>());
  producerKeys = new Map<string, ProducerGrant>();
  operatorKeys = new Map<string, OperatorGrant>();
  installation: Readonly<Suspension> = { suspended: false, resumedAt: 0 };
  /** What the operator's jobs ban. */
  banned: readonly Ban[] = [];
  /** Outlives a profile's row, so that a snapshot from before a deletion or a restore still works. */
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
    const reading = await readShared(this.pool, [...had.keys()]);
    const { revision, installation, banned, profiles, producerKeys, operatorKeys } = reading;
    if (this.freshness.record(revision, target)) {
      this.installation = installation;
      this.banned = banned;
      const stored = new Map<string, ProfileDocument>();
      this.documents = new Map();
      for (const [name, digest, sent] of profiles) {
        const document = sent === null ? (had.get(digest) as ProfileDocument) : parseProfile(sent);
        stored.set(name, document);
        this.documents.set(digest, document);
      }
      this.profiles = new ProfileBook(stored);
      for (const name of this.profiles.names()) {
        const profile = this.profiles.get(name);
        if (profile) this.known.set(name, profile);
      }
      this.operatorKeys = new Map(operatorKeys.map(({ tokenHash, ...key }) => [tokenHash, key]));
      this.producerKeys = new Map(
        producerKeys.map(({ tokenHash, workspaces, id, name }) => [
          tokenHash,
          { id, name, workspaces: workspaces && new Set(workspaces) },
        ]),
      );
    }
  }
}
