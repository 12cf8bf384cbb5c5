import leven from 'leven';
import { definitions, variableOf } from './definitions';
import type { Environment } from './environment';

const KNOWN = Object.keys(definitions).map(variableOf);
/** Further than this from every setting, a guess would mislead. */
const MOST_EDITS = 3;

/** Kubernetes and Docker add these for each service whose name begins with ours. */
const LINK_NAME = /_SERVICE_(HOST|PORT)(_|$)|_PORT_\d+_(TCP|UDP|SCTP)(_|$)/;
const LINK_VALUE = /^(tcp|udp|sctp):\/\//;

const isLink = (name: string, value: string): boolean =>
  LINK_NAME.test(name) || (name.endsWith('_PORT') && LINK_VALUE.test(value));

function hintFor(name: string): string {
  const edits = KNOWN.map((known) => leven(name.toUpperCase(), known));
  const fewest = Math.min(...edits);
  return fewest <= MOST_EDITS
    ? `did you mean ${KNOWN[edits.indexOf(fewest)]}?`
    : 'correct it or remove it';
}

/** A misspelt name would leave the default in force, such as a private database for the real one. */
export function unknownNames(environment: Environment): string[] {
  return Object.entries(environment)
    .filter(([name]) => /^HOOKJET_/i.test(name) && !KNOWN.includes(name))
    .filter(([name, value = '']) => value.trim() !== '' && !isLink(name, value))
    .map(([name]) => `${name} is not a setting: ${hintFor(name)}`);
}
