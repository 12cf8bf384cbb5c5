import type { PackSubject, State, StateTable, WorkMessage } from '@hookjet/broker';

/** The time tells it from a namesake in a stream that was replaced. */
interface HalfOpenPack extends Pick<WorkMessage, 'sequence' | 'time'> {
  /** How many of its deliveries, from the first, have their next record stored. */
  readonly done: number;
}

/** For each subject, the pack that an owner was in the middle of when it stopped. */
export class HalfOpenPacks {
  private readonly table: StateTable<HalfOpenPack>;
  private packs = new Map<string, HalfOpenPack>();

  constructor(state: State) {
    this.table = state.table('packs');
  }

  async load(): Promise<void> {
    this.packs = await this.table.load();
  }

  doneOf(subject: PackSubject, { sequence, time }: WorkMessage): number {
    const pack = this.packs.get(String(subject));
    return pack?.sequence === sequence && pack.time === time ? pack.done : 0;
  }

  save(subject: PackSubject, { sequence, time }: WorkMessage, done: number): Promise<void> {
    return this.table.put(String(subject), { sequence, time, done });
  }

  /** Its pack has been acked. If this fails, with the lease, the entry matches no other pack. */
  forget(subject: PackSubject): void {
    this.packs.delete(String(subject));
    this.table.delete(String(subject)).catch(() => undefined);
  }
}
