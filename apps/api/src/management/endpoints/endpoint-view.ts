import { type Departure, STATES } from '@hookjet/delivery-log';
import type { Block } from '@hookjet/directory';
import type { DeliveryState } from '@hookjet/records';
import type {
  DisabledReason,
  Endpoint,
  EndpointScope,
  EndpointStatus,
  SignatureAlgorithm,
} from '@hookjet/storage';
import { Choice, Flag, Nested, Rate, Text, TextList, TextMap, Time, Whole } from '../../http';
import {
  ALGORITHMS,
  DISABLED_REASONS,
  OAuthSettings,
  SCOPES,
  STATUSES,
  TlsSettings,
} from './endpoint-input';
import type { Suspender } from './suspension';

const nullable = true;

const BLOCKS: (Block | 'paused')[] = [
  'webhooks_disabled',
  'workspace_scope_disabled',
  'owner_inactive',
  'key_deleted',
  'key_inactive',
  'key_not_admin',
  'paused',
];

const SUSPENDERS: Suspender[] = ['installation', 'workspace', 'endpoint'];

const DEPARTURES: Departure[] = ['deactivated', 'deleted'];

export class LatestDeliveryView {
  @Text() id!: string;
  @Text() event_type!: string;
  @Choice(STATES) state!: DeliveryState;
  @Whole({ nullable }) response_status!: number | null;
  @Text({ nullable }) error_code!: string | null;
  @Text({ nullable }) error_detail!: string | null;
  @Time() created_at!: Date | string;
}

export class EndpointView {
  @Text() id!: string;
  @Text({ nullable }) name!: string | null;
  @Text() description!: string;
  @Text() url!: string;
  @Choice(SCOPES) scope!: EndpointScope;
  @Text({ nullable, description: 'Its owner, or who created it until they leave' }) user_id!:
    string | null;

  @Choice(DEPARTURES, { nullable, description: 'How the creator of a workspace endpoint has left' })
  creator_left!: Departure | null;

  @Text({ nullable, description: 'The key that created a workspace endpoint' }) key_id!:
    string | null;
  @Text({ description: "Its own, or else the workspace's" }) profile!: string;
  @TextList({ description: 'Empty for all' }) event_types!: string[];
  @Text({ nullable }) filter!: string | null;
  @Text({
    nullable,
    description: 'Why its filter, which still runs, would be refused if it were new',
  })
  filter_problem!: string | null;
  @Flag() ordered!: boolean;
  @Rate({ nullable }) rate_limit!: number | null;
  @TextMap() metadata!: Record<string, string>;
  @Choice(ALGORITHMS) signature!: SignatureAlgorithm;
  @Text({ nullable, description: 'With `ed25519`' }) public_key!: string | null;
  @TextMap({ description: 'The values are masked' }) headers!: Record<string, string>;
  @Nested(OAuthSettings, { nullable }) oauth!: OAuthSettings | null;
  @Nested(TlsSettings, { nullable, description: 'Masked' }) tls!: TlsSettings | null;
  @Choice(STATUSES) status!: EndpointStatus;
  @Choice(DISABLED_REASONS, { nullable }) disabled_reason!: DisabledReason | null;

  @Flag({ description: 'Its own suspension' }) suspended!: boolean;

  @Choice(SUSPENDERS, { nullable, description: 'The widest suspension that holds its deliveries' })
  suspended_by!: Suspender | null;

  @Choice(BLOCKS, { nullable, description: 'Why an active endpoint gets nothing' })
  blocked_by!: Block | 'paused' | null;

  @Time({
    nullable,
    description: 'While rotations overlap: when the last old secret stops signing',
  })
  previous_secret_expires_at!: Date | null;
  @Nested(LatestDeliveryView, { nullable }) latest_delivery!: LatestDeliveryView | null;
  @Nested(LatestDeliveryView, {
    nullable,
    description:
      'At an ordered endpoint: the delivery that waits for a retry, and holds back the rest',
  })
  held_up_by!: LatestDeliveryView | null;
  @Time() created_at!: Date;
  @Time() updated_at!: Date;
}

export class CreatedEndpoint extends EndpointView {
  @Text({ optional: true, description: 'With `hmac`' }) secret?: string;
}

/** What a receiver verifies with. An Ed25519 private key is never shown. */
export class VerificationKey {
  @Text({ optional: true, description: 'With `hmac`' }) secret?: string;
  @Text({ optional: true, description: 'With `ed25519`' }) public_key?: string;
}

export class Rotation extends VerificationKey {
  @Time({ description: 'When the newest of the old secrets stops signing' })
  previous_secret_expires_at!: Date;
}

/** What an endpoint's `ETag` stands for: its settings, and nothing that its traffic changes. */
export function versionOf(endpoint: Endpoint): unknown {
  const { uid, updatedAt, url, name, description, eventTypes, filter, ordered } = endpoint;
  // The settings count too, because two changes can share a millisecond.
  const settings = [url, name, description, eventTypes, filter, ordered, endpoint.rateLimit];
  return [uid, updatedAt, settings, endpoint.profile, endpoint.status, endpoint.suspended];
}

/** Gives it a new version, even within the millisecond of the last, or on a clock that is behind. */
export function touch(endpoint: Endpoint): void {
  endpoint.updatedAt = new Date(Math.max(Date.now(), endpoint.updatedAt.getTime() + 1));
}

/** Runs inside a change, on the endpoint as it then is, and throws to stop it. */
export type Precondition = (endpoint: Endpoint) => void;
