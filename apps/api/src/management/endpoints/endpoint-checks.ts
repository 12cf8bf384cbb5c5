import { Egress, type EndpointCredentials, type UrlDemands } from '@hookjet/egress';
import { checkFilter, type Subscription } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import { headerNames } from '@hookjet/signing';
import type { Endpoint, EndpointScope } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { given, Problem } from '../../http';
import { type CredentialSettings, mergeCredentials, withTrimmedNames } from './credentials';
import type { EndpointSettings } from './endpoint-input';
import { subscriptionOf, type SubscriptionOptions } from './event-type-rules';

export type PlainSettings = Pick<
  Endpoint,
  | 'url'
  | 'name'
  | 'description'
  | 'eventTypes'
  | 'filter'
  | 'ordered'
  | 'rateLimit'
  | 'metadata'
  | 'profile'
>;

function nameOf(text: string | null, { endpoints: rules }: Profile): string | null {
  const name = text?.trim() || null;
  if (name === null && rules.requireName)
    throw Problem.field('name', 'is required', 'NAME_REQUIRED');
  if (name !== null && [...name].length > rules.maxNameLength) {
    const limit = rules.maxNameLength;
    throw Problem.field('name', `must have at most ${limit} characters`, 'NAME_TOO_LONG', {
      limit,
    });
  }
  return name;
}

function filterOf(
  text: string | null,
  subscription: Subscription,
  stored?: string | null,
): string | null {
  if (!text?.trim()) return null;
  // A stored one is not judged again, so that its endpoint can still be saved.
  if (text.trim() === stored?.trim()) return text;
  const fault = checkFilter(text, subscription);
  if (fault !== undefined) throw Problem.field('filter', fault, 'INVALID_FILTER');
  return text;
}

/** A challenge is no delivery, so it has nothing to put in a placeholder. */
function userAgentOf({ headers }: Profile): string | undefined {
  return headers.find(([name]) => name.toLowerCase() === 'user-agent')?.[1].texts.join('');
}

/** Holds settings against a profile. Some checks wait for the network, so they precede a change. */
@Injectable()
export class EndpointChecks {
  constructor(private readonly egress: Egress) {}

  /** The settings that were given, as they are to be stored. */
  async settings(
    input: EndpointSettings & { url?: string },
    profile: Profile,
    scope: EndpointScope,
    options: SubscriptionOptions,
    stored?: Pick<Endpoint, 'filter' | 'eventTypes'>,
  ): Promise<Partial<PlainSettings>> {
    const { url, name, description, event_types: eventTypes, filter } = input;
    const settings = given({
      url: url === undefined ? url : await this.url('url', url, profile.url),
      name: name === undefined ? name : nameOf(name, profile),
      description: description === null ? '' : description,
      eventTypes:
        eventTypes === undefined
          ? eventTypes
          : subscriptionOf(eventTypes ?? [], profile, scope, options),
      ordered: input.ordered,
      rateLimit: input.rate_limit,
      metadata: input.metadata === null ? {} : input.metadata,
      profile: input.profile,
    });
    if (filter === undefined) return settings;
    const subscription = { profile, eventTypes: settings.eventTypes ?? stored?.eventTypes ?? [] };
    return { ...settings, filter: filterOf(filter, subscription, stored?.filter) };
  }

  /** Checks form, and never waits. The token URL also has to pass `tokenUrl`. */
  credentials(
    input: CredentialSettings,
    stored: EndpointCredentials | undefined,
    profile: Profile,
  ): EndpointCredentials | undefined {
    const merged = mergeCredentials(input, stored);
    // Stored ones are not judged again, or a stricter profile could stop an endpoint being turned off.
    const changed =
      [input.headers, input.oauth, input.tls].some(Boolean) || merged?.login !== stored?.login;
    const faults =
      merged && changed ? this.egress.checkCredentials(merged, headerNames(profile)) : [];
    if (faults.length > 0) throw Problem.invalid(faults, 'INVALID_CREDENTIALS');
    return merged && withTrimmedNames(merged);
  }

  async tokenUrl({ oauth }: CredentialSettings, profile: Profile): Promise<void> {
    const rules = { ...profile.url, allowCredentials: false, confidential: true };
    if (oauth) await this.url('oauth.token_url', oauth.token_url, rules);
  }

  async challenge(
    url: string,
    credentials: EndpointCredentials | undefined,
    profile: Profile,
  ): Promise<void> {
    const { verifyUrlTimeout: timeout } = profile;
    if (timeout === null) return;
    const userAgent = userAgentOf(profile);
    const fault = await this.egress.challenge(url, { timeout, userAgent, credentials });
    if (fault !== undefined) throw Problem.field('url', fault, 'URL_VERIFICATION_FAILED');
  }

  private async url(location: string, text: string, rules: UrlDemands): Promise<string> {
    const checked = await this.egress.checkUrl(text, rules);
    if ('url' in checked) return checked.url;
    const { code, message } = checked.fault;
    throw Problem.field(location, message, code.toUpperCase(), { reason: code });
  }
}
