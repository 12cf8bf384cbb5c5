/** How many of `slots` one member should hold. The shares differ by at most one, and add up. */
export function fairShare(slots: number, members: readonly string[], member: string): number {
  const ranked = [...new Set([...members, member])].sort();
  const extra = ranked.indexOf(member) < slots % ranked.length ? 1 : 0;
  return Math.floor(slots / ranked.length) + extra;
}
