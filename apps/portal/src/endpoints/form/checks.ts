// What the API could not tell from the request, would drop without a word, or need not be asked.
import type { Rules } from '../../api/types';
import { covers, type Listed, namesOf } from '../../catalog/coverage';
import { describeRate, perSecond, RATE_UNITS } from '../rate';
import { type Draft, keepsItsName, MASK } from './draft';

export type FieldErrors = Record<string, string>;

/** What is `saved` already is not judged again, so that the rest can still be changed. */
export interface Surroundings {
  readonly saved: Draft;
  readonly rules: Pick<Rules, 'patterns' | 'max_rate_limit'>;
  readonly catalog: readonly Listed[];
}

type Faults = Generator<[field: string, message: string]>;

function catalogFault(entry: string, catalog: readonly Listed[]): string | undefined {
  if (catalog.length === 0 || catalog.some(({ name }) => name === entry)) return undefined;
  const covered = catalog.filter(({ name }) => covers(entry, name));
  if (covered.length === 0) return `“${entry}” matches no event type in the catalog.`;
  if (covered.some(({ explicit }) => !explicit)) return undefined;
  const names = namesOf(covered.map(({ name }) => name));
  return `“${entry}” would bring nothing: ${names} must be chosen by name.`;
}

function* eventFaults(draft: Draft, { saved, rules, catalog }: Surroundings): Faults {
  if (draft.allEvents) return;
  if (draft.event_types.length === 0) yield ['event_types', 'Choose at least one event type.'];
  for (const entry of draft.event_types.filter((each) => !saved.event_types.includes(each))) {
    const fault =
      !rules.patterns && entry.includes('*')
        ? `“${entry}” is a pattern. Give each event type by its name.`
        : catalogFault(entry, catalog);
    if (fault) yield ['event_types', fault];
  }
}

function* rateFaults(draft: Draft, { saved, rules }: Surroundings): Faults {
  const rate = perSecond(draft.rate_limit);
  const [least, most] = [1 / RATE_UNITS['an hour'], rules.max_rate_limit ?? Infinity];
  const fault = (message: string): [string, string] => ['rate_limit.amount', message];
  if (rate === null || rate === perSecond(saved.rate_limit)) return;
  if (!(rate > 0)) yield fault('Enter a number above zero, such as 10 or 0.5, or leave it empty.');
  else if (rate < least) yield fault(`The lowest limit is ${describeRate(least)}.`);
  else if (rate > most) yield fault(`The highest limit is ${describeRate(most)}.`);
}

function* headerFaults({ headers }: Draft): Faults {
  const names = headers.map(({ name }) => name.trim().toLowerCase());
  for (const [index, header] of headers.entries()) {
    const name = names[index] ?? '';
    if (!name && header.value) yield [`headers.${index}.name`, 'Enter its name.'];
    if (name && names.indexOf(name) < index) yield [`headers.${index}.name`, 'Given twice.'];
    if (header.value === MASK && !keepsItsName(header))
      yield [`headers.${index}.value`, 'Enter the value again, since the name has changed.'];
  }
}

function* destinationFaults({ url, usesTls, tls }: Draft): Faults {
  if (!url.trim()) yield ['url', 'Enter the URL that should receive events.'];
  if (usesTls && !Object.values(tls).some((part) => part.trim()))
    yield ['tls.cert', 'Enter a certificate and its key, or an authority, or clear the box above.'];
}

export function checkDraft(draft: Draft, surroundings: Surroundings): FieldErrors {
  const checks = [destinationFaults, eventFaults, rateFaults, headerFaults];
  return Object.fromEntries(
    checks.flatMap((check) => [...check(draft, surroundings)]).toReversed(),
  );
}
