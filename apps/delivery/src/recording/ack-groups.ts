import type { UnackedDelivery } from '../intake/unacked-delivery';

export interface Acker {
  ack(pending: UnackedDelivery): void;
  leaveUnacked(pending: UnackedDelivery, error: unknown): void;
}

interface Group {
  readonly record: Promise<unknown>;
  readonly members: { readonly acker: Acker; readonly pending: UnackedDelivery }[];
}

/** Hundreds of deliveries in a row wait for the same write of facts, so they share one callback. */
export class AckGroups {
  private latest?: Group;

  after(record: Promise<unknown>, acker: Acker, pending: UnackedDelivery): void {
    if (this.latest?.record !== record) this.latest = this.open(record);
    this.latest.members.push({ acker, pending });
  }

  private open(record: Promise<unknown>): Group {
    const group: Group = { record, members: [] };
    const close = (): Group['members'] => {
      if (this.latest === group) this.latest = undefined;
      return group.members;
    };
    record.then(
      () => close().forEach(({ acker, pending }) => acker.ack(pending)),
      (error: unknown) => close().forEach((each) => each.acker.leaveUnacked(each.pending, error)),
    );
    return group;
  }
}
