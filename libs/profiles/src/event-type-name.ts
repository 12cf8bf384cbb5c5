/** Names go into headers and subscriptions, so they have no spaces, stars or non-ASCII letters. */
export const EVENT_TYPE_NAME = /^[\w.:/-]{1,128}$/;

export function isEventTypeName(text: string): boolean {
  return EVENT_TYPE_NAME.test(text);
}
