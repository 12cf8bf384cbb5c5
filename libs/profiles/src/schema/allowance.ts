/** A step is about what a pattern spends on one character; these are some 0.3 s of one core. */
const SHARED_STEPS = 24_000_000;
/** Covers any ordinary event, so that it is not refused for what came before it in its batch. */
const OWN_STEPS = 2000;
const OWN_STEPS_PER_BYTE = 64;
/** An event is checked in one piece, so its size adds little to what it alone may spend. */
const MOST_STEPS_PER_BYTE = 2;

export class OutOfSteps extends Error {}
/** Made once: a batch may throw it for every event. */
const OUT_OF_STEPS = new OutOfSteps();

/** The work that one request may spend on schemas, whatever the number of its events. */
export class SchemaAllowance {
  left = SHARED_STEPS;

  admit(bytes: number): void {
    const refilled = Math.max(this.left, 0) + OWN_STEPS + bytes * OWN_STEPS_PER_BYTE;
    this.left = Math.min(refilled, SHARED_STEPS + bytes * MOST_STEPS_PER_BYTE);
  }

  spend(steps: number): void {
    if ((this.left -= steps) < 0) throw OUT_OF_STEPS;
  }
}
