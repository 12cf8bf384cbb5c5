import { isEventTypeName } from '@hookjet/profiles';

export function isPattern(text: string): boolean {
  return text.endsWith('*');
}

/** `invoice.*` takes `invoice.paid` and `invoice.line.added`, but not `invoice` itself. */
export function matchesType(pattern: string, type: string): boolean {
  return isPattern(pattern) ? type.startsWith(pattern.slice(0, -1)) : pattern === type;
}

/** An endpoint that names no event types takes them all. */
export function subscribes(eventTypes: readonly string[], type: string): boolean {
  return eventTypes.length === 0 || eventTypes.some((pattern) => matchesType(pattern, type));
}

/** Why the text is neither a name nor a pattern, if it is not. */
export function checkPattern(text: string): string | undefined {
  if (text === '*' || isEventTypeName(text.replace(/(?<=.)[.:/]\*$/, ''))) return undefined;
  return text.includes('*')
    ? 'can have a star only on its own or as its last part, as in "invoice.*"'
    : 'must be 1 to 128 letters, digits or any of _ . : / -';
}
