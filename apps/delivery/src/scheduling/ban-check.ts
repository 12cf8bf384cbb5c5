import type { BanLookup, Bans } from '@hookjet/policy';
import type { UnackedDelivery } from '../intake/unacked-delivery';

/** Tells a lane which of its deliveries are banned, and asks Postgres where the bans cannot say. */
export class BanCheck {
  private isAsking = false;
  /** The last answer left some in doubt. Only a sweep asks again, so that there is no busy loop. */
  private rests = false;

  constructor(
    private readonly lookup: BanLookup,
    private readonly onAnswer: () => void,
  ) {}

  /** Undefined while it is in doubt. */
  isBanned(pending: UnackedDelivery, bans: Bans): boolean | undefined {
    const { finding } = pending;
    return bans.covers(pending.delivery, finding?.bans === bans ? finding : undefined);
  }

  /** Asks about all of `waiting` that are in doubt. */
  ask(waiting: Iterable<UnackedDelivery>, bans: Bans, now: number): void {
    if (!this.isAsking && !this.rests) void this.find([...waiting], bans, now);
  }

  mayAskAgain(): void {
    this.rests = false;
  }

  private async find(waiting: readonly UnackedDelivery[], bans: Bans, now: number): Promise<void> {
    const isInDoubt = (pending: UnackedDelivery): boolean =>
      this.isBanned(pending, bans) === undefined;
    const asked = waiting.filter(isInDoubt);
    for (const pending of asked) pending.inDoubtSince ??= now;
    this.isAsking = true;
    // The lookup reports its own failures.
    const findings = await this.lookup
      .find(
        bans,
        asked.map(({ delivery }) => delivery.acceptance),
      )
      .catch(() => undefined);
    for (const pending of asked) {
      pending.finding = { ...findings?.get(pending.delivery.acceptance), bans };
      if (!isInDoubt(pending)) pending.inDoubtSince = undefined;
    }
    this.isAsking = false;
    this.rests = asked.some(isInDoubt);
    this.onAnswer();
  }
}
