/** Wakes one sleeper. A notification that nobody waits for is kept for the next wait. */
export class Notifier {
  private notified = false;
  private wake: (() => void) | undefined;

  notify(): void {
    this.notified = true;
    this.wake?.();
  }

  /** Resolves with whether it was notified, at the latest after `timeout` or when `signal` aborts. */
  async wait(timeout: number, signal: AbortSignal): Promise<boolean> {
    if (!this.notified && !signal.aborted) {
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
    const { notified } = this;
    this.notified = false;
    return notified;
  }
}
