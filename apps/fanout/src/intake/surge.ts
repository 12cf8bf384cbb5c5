const WINDOW_MS = 200;
/** A thousand events a second. Below that, small packs cost little and no event need wait. */
const EVENTS_PER_WINDOW = 200;

/** Tells when events come so fast that it pays to gather them into fewer, larger packs. */
export class Surge {
  private windowEnd = 0;
  private events = 0;
  private until = 0;

  isOn(now: number): boolean {
    return now < this.until;
  }

  count(events: number, now: number): void {
    if (now >= this.windowEnd) {
      this.windowEnd = now + WINDOW_MS;
      this.events = 0;
    }
    this.events += events;
    if (this.events > EVENTS_PER_WINDOW) this.until = this.windowEnd + WINDOW_MS;
  }
}
