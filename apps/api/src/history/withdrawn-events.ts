import { BanFinder } from '@hookjet/delivery-log';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import type { EventName } from '@hookjet/policy';
import type { Stamp } from '@hookjet/records';
import { Injectable } from '@nestjs/common';

/** It goes by the workspace's bans, so an event is withdrawn from the answer on, however far the job has come. */
@Injectable()
export class WithdrawnEvents {
  constructor(private readonly finder: BanFinder) {}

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
