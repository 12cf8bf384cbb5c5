import { type EventType, isEventTypeName, type Profile } from '@hookjet/profiles';

export function isPattern(text: string): boolean {
  return text.endsWith('*');
}

/** `invoice.*` takes `invoice.paid` and `invoice.line.added`, but not `invoice` itself. */
export function matchesType(pattern: string, type: string): boolean {
  return isPattern(pattern) ? type.startsWith(pattern.slice(0, -1)) : pattern === type;
}

/** An empty list takes every type, except that an explicit one must be named. */
export function subscribes(eventTypes: readonly string[], type: string, explicit = false): boolean {
  if (explicit) return eventTypes.includes(type);
  return eventTypes.length === 0 || eventTypes.some((pattern) => matchesType(pattern, type));
}

type HasCatalog = Pick<Profile, 'eventTypes'>;

/**
 * Whether the endpoint must name the type. A profile of its own decides, if it lists the type.
 * Otherwise its workspace's does: as it was at the event's acceptance, if that is given.
 */
export function isExplicitFor(
  { profile, workspaceProfile }: Readonly<Record<'profile' | 'workspaceProfile', HasCatalog>>,
  type: string,
  atAcceptance?: boolean,
): boolean {
  const own = profile === workspaceProfile ? undefined : profile.eventTypes?.get(type);
  return own?.explicit ?? atAcceptance ?? workspaceProfile.eventTypes?.get(type)?.explicit ?? false;
}

/** The types of the profile's catalog that these names and patterns bring. */
export function subscribedTypes(profile: HasCatalog, eventTypes: readonly string[]): EventType[] {
  const types = [...(profile.eventTypes?.values() ?? [])];
  return types.filter(({ name, explicit }) => subscribes(eventTypes, name, explicit));
}

/** Why the text is neither a name nor a pattern, if it is not. */
export function checkPattern(text: string): string | undefined {
  if (text === '*' || isEventTypeName(text.replace(/(?<=.)[.:/]\*$/, ''))) return undefined;
  return text.includes('*')
    ? 'can have a star only on its own or as its last part, as in "invoice.*"'
    : 'must be 1 to 128 letters, digits or any of _ . : / -';
}
