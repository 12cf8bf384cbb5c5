import { checkEventData, type Fault, type Profile, type SchemaAllowance } from '@hookjet/profiles';
import type { EventDraft } from './draft';
import { invalid, type Refusal, shortened } from './refusal';

const IN_ENVELOPE = "is a name that the webhook's envelope already uses";

function checkType(
  { type, retract, parsed, size }: EventDraft,
  profile: Profile,
  allowance?: SchemaAllowance,
): Fault[] {
  if (type === profile.testEvent.type) {
    return [
      { location: 'type', message: `"${type}" is the test event, which cannot be published` },
    ];
  }
  const eventType = profile.eventTypes?.get(type);
  if (profile.eventTypes && !eventType) {
    const message = `"${type}" is not in the catalog of the profile "${profile.name}"`;
    return [{ location: 'type', message }];
  }
  if (!retract)
    return eventType?.schema ? checkEventData(eventType, parsed.data, size, allowance) : [];
  if (eventType?.collapseWindow) return [];
  return [{ location: 'retract', message: `"${type}" has no collapse_window, so nothing is held` }];
}

/** An event that may be held can still go to the recipients of the others in its window. */
function checkAudience(draft: EventDraft, profile: Profile): Fault[] {
  if (draft.audience !== 'recipients' || draft.recipients.length > 0) return [];
  const eventType = profile.eventTypes?.get(draft.type);
  if (eventType?.collapseWindow && (draft.collapseKey ?? eventType.collapseBy)) return [];
  const message = 'must list a user when the audience is "recipients", or nobody gets the event';
  return [{ location: 'recipients', message }];
}

/** A body is made by splicing, so a name that came twice would be there twice. */
function checkNames({ parsed }: EventDraft, reservedNames: ReadonlySet<string>): Fault[] {
  const faults: Fault[] = [];
  for (const name of reservedNames) {
    if (Object.hasOwn(parsed.data, name))
      faults.push({ location: `data.${name}`, message: IN_ENVELOPE });
  }
  for (const { location, members } of parsed.additions) {
    for (const name of Object.keys(members)) {
      const inData = Object.hasOwn(parsed.data, name);
      if (!inData && !reservedNames.has(name)) continue;
      const message = inData ? 'is also a member of data' : IN_ENVELOPE;
      faults.push({ location: `${location}.${shortened(name)}`, message });
    }
  }
  return faults;
}

/** The rules that depend on the workspace. `reservedNames` are those of every envelope in use there. */
export function checkDraft(
  draft: EventDraft,
  profile: Profile,
  reservedNames: ReadonlySet<string> = profile.reservedNames,
  allowance?: SchemaAllowance,
): Refusal | undefined {
  const faults = checkType(draft, profile, allowance).concat(
    checkAudience(draft, profile),
    checkNames(draft, reservedNames),
  );
  return faults.length > 0 ? invalid(faults) : undefined;
}
