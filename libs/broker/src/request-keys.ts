import { encodeEventsRecord, SHARED } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { MsgHdrsImpl } from 'nats';
import { Broker } from './broker';
import { publishPromptly, withMessageId } from './publish-promptly';
import { StorageGauge } from './storage-gauge';
import { firstWithId } from './stored-messages';

const DIGEST_HEADER = 'Hookjet-Request';

/**
 * Ties a producer's `Idempotency-Key` to one request, whichever workspaces its events are for. The
 * tie is a record of no events in EVENTS, whose duplicate window is the idempotency window.
 */
@Injectable()
export class RequestKeys {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
  ) {}

  /** False if the key is tied to a request with another digest. Both are hashes, in hex. */
  async tie(keyHash: string, digest: string): Promise<boolean> {
    const stream = this.broker.namespace.events(
      parseInt(keyHash.slice(0, 8), 16) % this.broker.partitions,
    );
    const identity = withMessageId(`request:${keyHash}`);
    identity.set(DIGEST_HEADER, digest);
    const frame = encodeEventsRecord({ kind: 'events', events: [] });
    const write = { streams: [stream], bytes: frame.length };
    const { duplicate, seq } = await this.storage.ifRoom(write, () =>
      publishPromptly(this.broker, stream.subject, frame, identity),
    );
    if (!duplicate) return true;
    const first = await firstWithId(this.broker, SHARED, stream.name, seq);
    // Once it has been trimmed, there is nothing to differ from.
    return !first?.rawHeaders || MsgHdrsImpl.decode(first.rawHeaders).get(DIGEST_HEADER) === digest;
  }
}
