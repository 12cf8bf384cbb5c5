import { Outage } from '@hookjet/errors';
import { ErrorCode, NatsError } from 'nats';

export class BrokerUnavailable extends Outage {
  constructor(
    /** `share`: it is full for one workspace, whose backlog fills it. */
    readonly reason: 'away' | 'full' | 'share',
    message: string,
    /** False when the broker may have stored the message and only its answer is missing. */
    readonly certain: boolean = true,
  ) {
    super(message);
  }
}

const FULL = {
  full: 'The broker is full',
  share: 'The broker is full for this workspace, whose backlog takes most of its storage',
  away: undefined,
};

/** What to tell a caller, if the error is for lack of storage. */
export const whyFull = (error: unknown): string | undefined =>
  error instanceof BrokerUnavailable ? FULL[error.reason] : undefined;

/** To a running app it is an outage, which a change to the server or the settings ends. */
export class ServerUnfit extends Outage {}

export const isTimeout = (error: unknown): boolean =>
  error instanceof NatsError && error.code === (ErrorCode.Timeout as string);

export const isFromBroker = (error: unknown): boolean =>
  error instanceof BrokerUnavailable || error instanceof NatsError;

/** JetStream's own error numbers. */
export const JetStreamCode = {
  accountFull: 10002,
  noPeers: 10005,
  consumerNotFound: 10014,
  serverFull: 10023,
  tooManyConsumers: 10026,
  tooManyStreams: 10027,
  noMessage: 10037,
  notEnabledForAccount: 10039,
  messageDeleteFailed: 10057,
  sequenceNotFound: 10043,
  storageExceeded: 10047,
  invalidConfig: 10052,
  streamNotFound: 10059,
  subjectsOverlap: 10065,
  wrongLastSequence: 10071,
  notClustered: 10074,
  notEnabled: 10076,
  storeFailed: 10077,
  sizeRequired: 10113,
  streamOffline: 10118,
  consumerOffline: 10119,
  noTier: 10120,
  streamTooLarge: 10122,
} as const;

export class PublishRefused extends BrokerUnavailable {
  constructor(
    readonly code: number,
    description: string,
  ) {
    const full = /insufficient|resource limits|maximum (bytes|messages)|no space/i.test(
      description,
    );
    super(full ? 'full' : 'away', `NATS refused a message: ${description}`);
  }
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  if (error instanceof PublishRefused) return codes.includes(error.code);
  return error instanceof NatsError && codes.includes(error.api_error?.err_code ?? 0);
}

/** For `catch`: swallows the given JetStream errors and no others. */
export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  };
}
