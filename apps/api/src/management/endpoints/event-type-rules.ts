import { checkPattern, isPattern, matchesType, subscribedTypes } from '@hookjet/policy';
import type { Profile } from '@hookjet/profiles';
import type { EndpointScope } from '@hookjet/storage';
import { Problem } from '../../http';

export interface SubscriptionOptions {
  /** False takes a pattern for an unknown name, as a provider that has no patterns would. */
  readonly patterns?: boolean;
}

const refuse = (code: string, message: string, facts?: Record<string, unknown>): Problem =>
  Problem.field('event_types', message, code, facts);

function isKnown(profile: Profile, name: string, patterns: boolean): boolean {
  if (name === profile.testEvent.type || checkPattern(name) !== undefined) return false;
  if (!isPattern(name)) return profile.eventTypes?.has(name) ?? true;
  if (!patterns) return false;
  return !profile.eventTypes || subscribedTypes(profile, [name]).length > 0;
}

function whyUnknown(name: string, valid: string[], patterns: boolean): string {
  const explicit = patterns && valid.find((type) => matchesType(name, type));
  return explicit
    ? `matches only types that must be given by name, such as ${explicit}`
    : 'is not known';
}

function unknownTypes(profile: Profile, unknown: string[], patterns: boolean): Problem {
  const valid = [...(profile.eventTypes?.keys() ?? [])];
  const explain = (name: string): string =>
    `${JSON.stringify(name)} ` +
    (name === profile.testEvent.type
      ? 'is the test event, which cannot be subscribed to'
      : (checkPattern(name) ?? whyUnknown(name, valid, patterns)));
  const choices = profile.eventTypes ? `. The valid ones are ${valid.join(', ')}` : '';
  const message = unknown.slice(0, 10).map(explain).join('; ') + choices;
  return refuse('EVENT_TYPES_UNKNOWN', message, { unknown, valid });
}

/** The names and patterns to store, in the order given. */
export function subscriptionOf(
  names: readonly string[],
  profile: Profile,
  scope: EndpointScope,
  { patterns = true }: SubscriptionOptions,
): string[] {
  const rules = profile.endpoints;
  if (rules.maxEventTypes !== null && names.length > rules.maxEventTypes) {
    const limit = rules.maxEventTypes;
    throw refuse('EVENT_TYPES_TOO_MANY', `must have at most ${limit} names`, { limit });
  }
  const distinct = [...new Set(names)];
  const known = distinct.filter((name) => isKnown(profile, name, patterns));
  const unknown = distinct.filter((name) => !known.includes(name));
  if (unknown.length > 0 && rules.unknownEventTypes === 'refuse')
    throw unknownTypes(profile, unknown, patterns);

  if (distinct.length < names.length && rules.repeatedEventTypes === 'refuse') {
    const repeated = distinct.filter((name) => names.indexOf(name) !== names.lastIndexOf(name));
    throw refuse('EVENT_TYPES_REPEATED', `must not repeat ${repeated.join(', ')}`, { repeated });
  }
  // An empty list means every type, which dropping unknown names must never bring about.
  if (known.length === 0 && (unknown.length > 0 || rules.requireEventTypes.includes(scope))) {
    const valid = [...(profile.eventTypes?.keys() ?? [])];
    throw refuse('EVENT_TYPES_REQUIRED', 'must name at least one known event type', {
      unknown,
      valid,
    });
  }
  return known;
}
