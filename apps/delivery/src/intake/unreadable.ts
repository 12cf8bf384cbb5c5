import type { SetAsideStream, WorkMessage } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import { kindOf } from '@hookjet/errors';
import type { Faults } from '@hookjet/telemetry';

/** How soon a message that only another release can read is looked at, and reported, again. */
const LOOK_AGAIN_MS = 30_000;

/** Deals with the messages of DISPATCH and QUEUE that cannot be decoded. */
export class UnreadableMessages {
  constructor(
    private readonly setAside: SetAsideStream,
    private readonly clock: Clock,
    private readonly faults: Pick<Faults, 'report'>,
  ) {}

  /** Bad data is set aside, and then `ack` is called. Anything else stays in its stream. */
  keep(message: WorkMessage, data: Buffer, error: unknown, ack: () => void): 'goes' | 'stays' {
    const { stream, sequence } = message;
    if (kindOf(error) === 'bad_data') {
      // It fails only with the lease, and the next owner does it again.
      this.setAside.add({ stream, sequence, data }, error).then(ack, () => undefined);
      return 'goes';
    }
    const consequence = 'deliveries wait in a message that cannot be read';
    this.faults.report(error, consequence, { stream, sequence });
    message.defer(this.clock.now() + LOOK_AGAIN_MS);
    return 'stays';
  }
}
