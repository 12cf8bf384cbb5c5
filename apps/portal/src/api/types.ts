// Short names for the generated types that several pages use.
import type { Schemas } from '@hookjet/api-types';

export type Endpoint = Schemas['EndpointView'];
export type Scope = Endpoint['scope'];
export type Algorithm = Endpoint['signature'];
/** What creation and rotation answer with: a secret or a public key, by the algorithm. */
export type SigningKey = Pick<Schemas['CreatedEndpoint'], 'secret'> &
  Partial<Pick<Endpoint, 'public_key'>>;
export type EventType = Schemas['EventTypeView'];

export type Delivery = Schemas['DeliveryView'];
export type DeliveryState = Delivery['state'];
export type Attempt = Schemas['AttemptView'];
export type Bucket = Schemas['StatsBucket'];

export type Job = Schemas['JobView'];

export type Session = Schemas['SessionView'];
export type Branding = Schemas['BrandingView'];
export type EndpointOffer = Schemas['EndpointOffer'];
export type Rules = Schemas['PortalRules'];
export type Fault = Schemas['FieldError'];
