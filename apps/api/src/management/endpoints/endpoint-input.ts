import type {
  DisabledReason,
  EndpointScope,
  EndpointStatus,
  SignatureAlgorithm,
} from '@hookjet/storage';
import { Equals } from 'class-validator';
import {
  Choice,
  type FieldOptions,
  Flag,
  Id,
  Metadata,
  MetadataFilter,
  type MetadataMap,
  Nested,
  PageQuery,
  Rate,
  Text,
  TextList,
  TextMap,
  Time,
} from '../../http';

export const SCOPES = ['workspace', 'user'];
export const STATUSES = ['active', 'disabled'];
export const DISABLED_REASONS = ['manual', 'failing', 'gone'];
export const ALGORITHMS = ['hmac', 'ed25519'];

const optional = true;
const removable = { optional, nullable: true };
const forOperator = (description: string): FieldOptions => ({
  optional,
  description: `Operator only. ${description}`,
});

export class OAuthSettings {
  @Text({ description: 'HTTPS, unless it is in an allowed network' }) token_url!: string;
  @Text() client_id!: string;
  @Text({ description: 'Masked in answers' }) client_secret!: string;
  @Text(removable) scope?: string | null;
  @Text(removable) audience?: string | null;
}

export class TlsSettings {
  @Text({ ...removable, description: 'The client certificate, in PEM' }) cert?: string | null;
  @Text({ ...removable, description: 'Its private key, in PEM' }) key?: string | null;
  @Text({ ...removable, description: "The receiver's authority, in PEM" }) ca?: string | null;
}

/** What is checked here is form. What depends on the profile is checked by the service. */
export class EndpointSettings {
  @Text(removable) name?: string | null;
  @Text({ ...removable, max: 2000 }) description?: string | null;

  @TextList({
    ...removable,
    maxItems: 1000,
    max: 256,
    description: 'Names and patterns such as `invoice.*`; empty for all',
  })
  event_types?: string[] | null;

  @Text({ ...removable, description: "A condition on the event's data" }) filter?: string | null;
  @Flag({ optional, description: 'Deliver in the order of acceptance' }) ordered?: boolean;

  @Rate({ ...removable, max: 100_000, description: 'Requests a second; 0.5 is 30 a minute' })
  rate_limit?: number | null;

  @Flag({ optional, description: 'Its deliveries wait, and none is lost' }) suspended?: boolean;

  @Metadata() metadata?: MetadataMap | null;

  @TextMap({
    ...removable,
    description: 'Added to each request. A masked value keeps the stored one',
  })
  headers?: Record<string, string> | null;

  @Nested(OAuthSettings, removable) oauth?: OAuthSettings | null;
  @Nested(TlsSettings, removable) tls?: TlsSettings | null;

  @Text({ ...forOperator("A profile other than the workspace's"), nullable: true, max: 128 })
  profile?: string | null;

  @Flag(forOperator('Do not challenge the URL')) skip_verification?: boolean;
}

export class CreateEndpoint extends EndpointSettings {
  @Text({ example: 'https://example.com/webhooks' }) url!: string;

  @Choice(SCOPES, { optional, description: '`workspace` needs an admin. Fixed at creation' })
  scope?: EndpointScope;

  @Choice(ALGORITHMS, { optional, description: 'Fixed at creation' })
  signature?: SignatureAlgorithm;

  @Id({ ...forOperator('Its owner'), nullable: true }) user_id?: string | null;
  @Id({ ...forOperator('The key that created it'), nullable: true }) key_id?: string | null;
  @Id(forOperator('An id to keep')) id?: string;
  @Text(forOperator('A secret to keep')) secret?: string;
  @Text({ ...forOperator('Signs beside `secret`'), nullable: true }) previous_secret?:
    string | null;

  @Time({ ...forOperator("By default, after the profile's overlap"), nullable: true })
  previous_secret_expires_at?: Date | null;

  @Choice(STATUSES, forOperator('By default, active')) status?: EndpointStatus;

  @Choice(DISABLED_REASONS, { ...forOperator('By default, manual'), nullable: true })
  disabled_reason?: DisabledReason | null;

  @Time({ ...forOperator('By default, now'), nullable: true }) created_at?: Date | null;
}

const Fixed = (): PropertyDecorator => Equals(undefined, { message: 'is fixed at creation' });

export class UpdateEndpoint extends EndpointSettings {
  @Text({
    optional,
    description: 'Another origin needs `headers`, `oauth` and `tls` again, unmasked',
  })
  url?: string;

  @Choice(STATUSES, { optional }) status?: EndpointStatus;
  @Fixed() scope?: undefined;
  @Fixed() signature?: undefined;
}

/** Bounds are inclusive. */
export class EndpointQuery extends PageQuery {
  @Choice(STATUSES, { optional }) status?: EndpointStatus;
  @Choice(SCOPES, { optional }) scope?: EndpointScope;
  @Id({ optional }) user_id?: string;
  @Time({ optional }) created_since?: Date;
  @Time({ optional }) created_until?: Date;
  @Time({ optional }) updated_since?: Date;
  @Time({ optional }) updated_until?: Date;
  @MetadataFilter() metadata?: MetadataMap;
}
