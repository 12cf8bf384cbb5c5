import { Bookmarks, Broker, Dispatch, EventLog, HeldStore, SetAsideStore } from '@hookjet/broker';
import { Injectable } from '@nestjs/common';

/** The parts of the broker that fan-out reads and writes. */
@Injectable()
export class Streams {
  constructor(
    readonly broker: Broker,
    readonly events: EventLog,
    readonly bookmarks: Bookmarks,
    readonly held: HeldStore,
    readonly dispatch: Dispatch,
    readonly setAside: SetAsideStore,
  ) {}
}
