import { LogEraser } from '@hookjet/delivery-log';
import type { Stamp, WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { BanAction, Pass } from './ban-action';

@Injectable()
export class Erasure implements BanAction {
  readonly passes: readonly Pass[] = [
    // What is in the log already does not wait for a fan-out that is behind.
    { awaitsArrivals: false },
    { awaitsArrivals: true },
    // After the log, so that an event which expires meanwhile is found in one or the other.
    { awaitsArrivals: false, readsHistory: true },
    // What fan-out dropped under the ban has no delivery to recover, so it is erased even after a cancel.
    { awaitsArrivals: true, clearsUp: true, outcome: 'erased' },
  ];
  readonly auditedAs = 'events.erased';

  constructor(private readonly eraser: LogEraser) {}

  async perform(workspace: WorkspaceUid, events: readonly Stamp[]): Promise<void> {
    await this.eraser.eraseEvents(workspace, events);
  }
}
