import { randomUUID } from 'node:crypto';
import { faultOfSubject, SourceFault, SourceStreams, WakeUps } from '@hookjet/broker';
import { checkMapExpression } from '@hookjet/policy';
import { SHARED } from '@hookjet/records';
import { audit, type FieldChange } from '@hookjet/storage';
import { Log } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../access';
import { type FieldFault, given, Problem, timeOf } from '../http';
import { type Audited, changesBetween } from '../management';
import { type PutSource, SOURCE_NAME } from './source-fields';
import { type Source, SourceStore } from './source-store';

function* faultsIn(
  name: string,
  { stream, subject, max_bytes, map }: PutSource,
): Iterable<FieldFault> {
  if (!SOURCE_NAME.test(name))
    yield { location: 'name', message: 'must be 1 to 64 lower-case letters, digits, "-" or "_"' };
  const missing = stream ? undefined : 'is required, unless a stream is named';
  const ofSubject = subject ? faultOfSubject(subject) : missing;
  if (ofSubject) yield { location: 'subject', message: ofSubject };
  if (stream && max_bytes)
    yield { location: 'max_bytes', message: 'is only for a stream that Hookjet makes' };
  for (const [field, text] of Object.entries(given(map ?? {}))) {
    const message = checkMapExpression(text as string);
    if (message) yield { location: `map.${field}`, message };
  }
  if (map?.id && map.idempotency_key)
    yield { location: 'map.idempotency_key', message: 'cannot be given with id' };
}

/** In one spelling. */
function readStart(text: string): string {
  if (/^(new|all)$/i.test(text)) return text.toLowerCase();
  const time = timeOf(text);
  if (time instanceof Date && time.getTime() > 0 && time.getTime() <= Date.now())
    return time.toISOString();
  throw Problem.field('start', 'must be "new", "all" or an ISO 8601 time in the past');
}

function requireSamePlace(
  existing: Source,
  stream: string | null,
  start: string | undefined,
): void {
  const isMoved = (start ?? existing.start) !== existing.start;
  const location = stream !== existing.stream ? 'stream' : isMoved && 'start';
  if (!location) return;
  const message = 'cannot change; delete the source and make it again';
  throw new Problem(409, 'SOURCE_EXISTS', `${location}: ${message}`, {
    errors: [{ location, message }],
  });
}

function sourceChanges(before: Source | undefined, after: Source): FieldChange[] {
  const audited = ({ stream, subject, start, maxBytes, workspaces, map }: Source): Audited => ({
    ...{ stream, subject, start, max_bytes: maxBytes, workspaces },
    ...Object.fromEntries(
      Object.entries(map ?? {}).map(([field, text]) => [`map.${field}`, text as string]),
    ),
  });
  return changesBetween(before ? audited(before) : {}, audited(after));
}

function asProblem(error: unknown): never {
  throw error instanceof SourceFault ? Problem.field(error.field, error.message) : error;
}

@Injectable()
export class SourcesService {
  constructor(
    private readonly store: SourceStore,
    private readonly streams: SourceStreams,
    private readonly wakeUps: WakeUps,
    private readonly log: Log,
  ) {}

  /** Its consumer is there before the answer, so it misses no message that is published after that. */
  async put(actor: Actor, name: string, input: PutSource): Promise<Source> {
    const wanted = this.checked(name, input);
    const source = await this.store
      .locked(name, async (existing, { em, client }) => {
        const next = await this.define(name, wanted, existing);
        // A source of this name may have left its consumer behind, at another place.
        if (!existing && next.stream) await this.streams.remove(next);
        await this.store.save(client, next);
        await this.streams.bind(next);
        const changes = sourceChanges(existing, next);
        if (changes.length > 0)
          audit(
            em,
            SHARED,
            actor,
            existing ? 'source.updated' : 'source.created',
            name,
            {},
            changes,
          );
        return next;
      })
      .catch(asProblem);
    this.announce(name, 'A source was stored');
    return source;
  }

  /** What `put` would change. */
  async compare(
    name: string,
    input: PutSource,
  ): Promise<{ isNew: boolean; changes: FieldChange[] }> {
    const wanted = this.checked(name, input);
    const existing = await this.store.find(name);
    const next = await this.define(name, wanted, existing).catch(asProblem);
    return { isNew: !existing, changes: sourceChanges(existing, next) };
  }

  async remove(actor: Actor, name: string, isForced: boolean): Promise<void> {
    await this.store.locked(name, async (source, { em, client }) => {
      if (!source) throw Problem.notFound('source');
      const unread = isForced ? 0 : await this.streams.countOnlyCopies(source);
      if (unread > 0) {
        const detail = `Its stream would go with it, and has ${unread} messages that are not stored yet; add force=true to drop them`;
        throw new Problem(409, 'SOURCE_HAS_MESSAGES', detail);
      }
      await this.store.remove(client, name);
      await this.streams.remove(source);
      audit(em, SHARED, actor, 'source.deleted', name);
    });
    this.announce(name, 'A source was deleted');
  }

  private checked(name: string, input: PutSource): PutSource {
    const isOwn = input.stream === this.streams.nameOfOwn(name);
    const wanted = { ...input, stream: isOwn ? null : input.stream };
    const faults = [...faultsIn(name, wanted)];
    if (faults.length > 0) throw Problem.invalid(faults);
    return wanted;
  }

  private async define(name: string, input: PutSource, existing?: Source): Promise<Source> {
    const { stream = null, subject = null, workspaces = null } = input;
    const start = input.start && readStart(input.start);
    if (existing) {
      requireSamePlace(existing, stream, start);
      await this.requireNonePassedOver(existing, subject);
    }
    const size = input.max_bytes ?? existing?.maxBytes;
    const updatedAt = new Date();
    const fixed = existing ?? {
      name,
      stream,
      start: start ?? 'new',
      position: await this.streams.positionAt(stream, start ?? 'new'),
      createdAt: updatedAt,
    };
    return {
      ...fixed,
      // Inside a transaction, a time is read as text.
      createdAt: new Date(fixed.createdAt),
      revision: randomUUID(),
      subject,
      maxBytes: stream ? null : (size ?? (await this.streams.sizeForOwnStream())),
      workspaces,
      map: input.map ? given(input.map) : null,
      updatedAt,
    };
  }

  private async requireNonePassedOver(source: Source, subject: string | null): Promise<void> {
    const unread = await this.streams.countPassedOver(source, subject);
    if (unread === 0) return;
    const detail = `subject: would pass over up to ${unread} messages that are not stored yet; try again once its lag is 0`;
    throw new Problem(409, 'SOURCE_HAS_MESSAGES', detail);
  }

  private announce(source: string, sentence: string): void {
    this.log.info({ source }, sentence);
    this.wakeUps.send('sources');
  }
}
