import leven from 'leven';

const LONG_NAME = 8;

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
const letters = (name: string): string => [...name].sort().join('');

/** Finds the name that a text is a slip of: in letter case, in separators, or by a letter or two. */
export function nearestOf(names: readonly string[]): (written: string) => string | undefined {
  const known = names.map((name) => ({ name, meant: plain(name) }));
  return (written) => {
    const typed = plain(written);
    let best: { name: string; distance: number } | undefined;
    for (const { name, meant } of known) {
      const allowed = meant.length >= LONG_NAME ? 2 : meant.length > 2 ? 1 : 0;
      if (Math.abs(meant.length - typed.length) > allowed) continue;
      let distance = leven(typed, meant);
      // Two letters that changed places are one slip.
      if (distance === 2 && letters(typed) === letters(meant)) distance = 1;
      if (distance <= allowed && distance < (best?.distance ?? Infinity)) best = { name, distance };
    }
    return best?.name;
  };
}
