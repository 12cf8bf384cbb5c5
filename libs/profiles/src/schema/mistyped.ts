import { nearestOf } from '../nearest';
import { KEYWORDS } from './keywords';

/** Close to a keyword, but carried on purpose by published schemas. */
const ANNOTATIONS = new Set(
  '$default id example schema anchor defaults descriptions titles formats deprecation requires'.split(
    ' ',
  ),
);

/** What other validators call these. */
const ELSEWHERE = new Map([
  ['min', 'minimum'],
  ['max', 'maximum'],
  ['minvalue', 'minimum'],
  ['maxvalue', 'maximum'],
  ['minlen', 'minLength'],
  ['maxlen', 'maxLength'],
  ['regex', 'pattern'],
  ['regexp', 'pattern'],
  ['props', 'properties'],
  ['property', 'properties'],
  ['divisibleby', 'multipleOf'],
]);

const nearestKeyword = nearestOf([...KEYWORDS.keys()]);

/** Many ordinary words are one letter from a keyword this short: `note` from `not`. */
const SHORT = 5;

/** The keyword that an unknown one was likely meant to be. The rest are annotations. */
export function likelyKeyword(name: string, value: unknown): string | undefined {
  if (/^x-/i.test(name) || ANNOTATIONS.has(name)) return undefined;
  const alias = ELSEWHERE.get(name.toLowerCase());
  const meant = alias ?? nearestKeyword(name);
  if (meant === undefined || meant === name.toLowerCase()) return meant;
  // A tool's own variant of a keyword, such as `tsAdditionalProperties`.
  if (name.length > meant.length + 1 && name.toLowerCase().endsWith(meant.toLowerCase()))
    return undefined;
  const isDoubtful = alias !== undefined || meant.length <= SHORT;
  return isDoubtful && !KEYWORDS.get(meant)?.fits(value) ? undefined : meant;
}
