/** Wakes one sleeper. A ring that nobody hears is kept for the next wait. */
export class Bell {
  private rung = false;
  private wake: (() => void) | undefined;

  ring(): void {
    this.rung = true;
    this.wake?.();
  }

  /** Resolves with whether it rang, at the latest after `timeout` or when `signal` aborts. */
  async wait(timeout: number, signal: AbortSignal): Promise<boolean> {
    if (!this.rung && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          signal.removeEventListener('abort', wake);
          this.wake = undefined;
          resolve();
        };
        const timer = setTimeout(wake, timeout);
        signal.addEventListener('abort', wake);
        this.wake = wake;
      });
    }
    const { rung } = this;
    this.rung = false;
    return rung;
  }
}
