import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broadcast } from './broadcast';
import { Broker } from './broker';
import { signalSubject } from './layout';

/** Carries word of a change to every cache, ahead of any backlog. */
@Injectable()
export class ChangeSignals {
  private readonly broadcast: Broadcast<{ workspace: WorkspaceUid; revision: number }>;

  constructor(broker: Broker) {
    this.broadcast = new Broadcast(broker, signalSubject('changes'));
  }

  announce(workspace: WorkspaceUid, revision: number): void {
    this.broadcast.send({ workspace, revision });
  }

  listen(listener: (workspace: WorkspaceUid, revision: number) => void): void {
    this.broadcast.listen(({ workspace, revision }) => listener(workspace, revision));
  }
}
