import { setImmediate as settle } from 'node:timers/promises';
import { UnackedDelivery } from '../intake/unacked-delivery';
import { AckGroups } from './ack-groups';
import { Recorder } from './recorder';
import { RetryRuns } from './retry-runs';

it('acks the head of an ordered queue only once its run of retries is deleted too', async () => {
  let finishDeleting: () => void;
  const table = {
    put: async () => undefined,
    delete: () => new Promise<void>((resolve) => (finishDeleting = resolve)),
  };
  const runs = new RetryRuns({ table: () => table } as never);
  const uses = { runs, acks: new AckGroups(), lease: { valid: () => true } };
  const share = { hold: ({ body }) => body, release() {}, leaveWindow() {} };
  const recorder = new Recorder({} as never, share as never, uses as never);
  const progress = { attempt: 2, step: 1, runStartedAt: 0 };
  const pending = { delivery: { stamp: 'a', endpoint: 1 }, body: Buffer.alloc(0), progress };
  const ack = jest.fn();
  const head = new UnackedDelivery(pending as never, { isQueued: true, ack }, 0);
  recorder.take(head);
  runs.retryInPlace(head, progress);

  recorder.ackAfter(head, Promise.resolve());
  await settle();
  expect(ack).not.toHaveBeenCalled();

  finishDeleting();
  await settle();
  expect(ack).toHaveBeenCalledTimes(1);
});
