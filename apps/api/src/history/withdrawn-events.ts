import { BanFinder, type StoredEvent } from '@hookjet/delivery-log';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import type { EventName } from '@hookjet/policy';
import type { Stamp } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Visibility } from './visibility';

/** It goes by the workspace's bans, so an event is withdrawn from the answer on, however far the job has come. */
@Injectable()
export class WithdrawnEvents {
  constructor(
    private readonly finder: BanFinder,
    private readonly visibility: Visibility,
  ) {}

  /** The same events, of any workspaces, with the outcome `withdrawn` where that is so. */
  async marked(events: readonly StoredEvent[]): Promise<StoredEvent[]> {
    const withdrawn = new Set<Stamp>();
    for (const uid of new Set(events.map(({ workspace }) => workspace))) {
      const workspace = await this.visibility.latest(uid);
      const names = events
        .filter((event) => event.workspace === uid)
        .map(({ acceptance, id, type }) => ({ acceptance, eventId: id, eventType: type }));
      for (const each of workspace ? await this.among(workspace, names) : []) withdrawn.add(each);
    }
    return events.map((event) =>
      withdrawn.has(event.acceptance) ? { ...event, outcome: 'withdrawn' } : event,
    );
  }

  /** The acceptances of those of `events` that are withdrawn. */
  async among({ bans }: WorkspaceSnapshot, events: readonly EventName[]): Promise<Set<Stamp>> {
    const asked = events.filter(({ acceptance }) => bans?.mayCover(acceptance));
    if (!bans || asked.length === 0) return new Set();
    const findings = await this.finder.find(
      bans,
      asked.map(({ acceptance }) => acceptance),
    );
    const withdrawn = asked.filter(
      (event) => bans.kindOf(event, findings.get(event.acceptance)) === 'withdrawal',
    );
    return new Set(withdrawn.map(({ acceptance }) => acceptance));
  }
}
