import type { EntityManager } from '@mikro-orm/postgresql';
import { profileNamed } from '../../access';
import { type FieldFault, Problem } from '../../http';
import { type BreakingChange, breakingChanges, type Subscription } from './breaking-changes';
import { changedIn, type ProfilePlan } from './profile-plan';

/** The fields that keep a key or an endpoint from doing something while they are set. */
const SAFEGUARDS = [
  'https_only',
  'manual_retry.scope',
  'replay.operator_only',
  'endpoints.admins_only',
  'endpoints.follow_key',
];

function valueAt(document: unknown, field: string): unknown {
  return field
    .split('.')
    .reduce((value, name) => (value as Record<string, unknown> | undefined)?.[name], document);
}

/** The safeguards that `profile` would lose only because the documents `sent` do not mention them. */
function droppedSafeguards(
  profile: string,
  { before, after }: ProfilePlan,
  sent: readonly unknown[],
): BreakingChange[] {
  const [was, becomes] = [before.document(profile), after.document(profile)];
  return SAFEGUARDS.filter((field) => sent.every((each) => valueAt(each, field) === undefined))
    .map((field) => ({ profile, field, from: valueAt(was, field), to: valueAt(becomes, field) }))
    .filter(({ from, to }) => from && !to);
}

/** Those of the given profiles that a workspace or an endpoint is on, with what endpoints ask for. */
const IN_USE = `
  with uses as (
    select profile, null::jsonb as types, null as own from workspaces
    union
    select profile, event_types, null from endpoints where profile is not null
    union
    select w.profile, e.event_types, nullif(e.profile, w.profile)
    from endpoints e join workspaces w on w.uid = e.workspace_uid)
  select profile, coalesce(json_agg(json_build_object('types', types, 'own', own))
    filter (where types is not null), '[]') as subscriptions
  from uses where profile in (?) group by profile order by profile`;

const FIELDS_IN_DETAIL = 10;

function faultOf({ profile, field, from, to }: BreakingChange): FieldFault {
  const [was, becomes] = [JSON.stringify(from), JSON.stringify(to)];
  const change =
    from === null
      ? `add ${becomes}`
      : to === null
        ? `drop ${was}`
        : `change from ${was} to ${becomes}`;
  return { location: field, message: `would ${change} in the profile ${profile}` };
}

/** A profile with no catalog accepts any type, and one with a single entry refuses all others. */
function firstEntry(profile: string, { before, after }: ProfilePlan): BreakingChange[] {
  const [from, to] = [before, after].map((book) => book.get(profile)?.eventTypes);
  return !from && to ? [{ profile, field: 'event_types', from: null, to: [...to.keys()] }] : [];
}

function refusal(changes: BreakingChange[], consequence: string): Problem {
  const detail = `The profile is in use, and ${consequence}, or force the change with ?force=true`;
  return new Problem(409, 'PROFILE_IN_USE', detail, {
    errors: changes.map(faultOf),
    facts: { changes },
  });
}

/** Refuses new versions that would break what runs on them, or on a profile that extends one. */
export async function requireHarmless(
  em: EntityManager,
  plan: ProfilePlan,
  isOfEntry = false,
): Promise<void> {
  const { before, after } = plan;
  const changed = changedIn(plan).map(({ name }) => name);
  const affected = changed.flatMap((name) => [name, ...after.dependants(name)]);
  if (affected.length === 0) return;
  const uses = await em.execute<{ profile: string; subscriptions: Subscription[] }[]>(IN_USE, [
    affected,
  ]);

  const closed = isOfEntry ? uses.flatMap(({ profile }) => firstEntry(profile, plan)) : [];
  if (closed.length > 0) {
    const consequence =
      'has no catalog, so a first entry would make it refuse events of every other type. ' +
      'Give the whole catalog in a PUT of the profile';
    throw refusal(closed, consequence);
  }

  const changes = uses.flatMap(({ profile, subscriptions }) => {
    const sent = profileNamed(after, profile)
      .lineage.filter((name) => changed.includes(name))
      .map((name) => after.own(name));
    return [
      ...breakingChanges(profile, before, after, subscriptions),
      ...droppedSafeguards(profile, plan, sent),
    ];
  });
  if (changes.length === 0) return;

  const fields = [...new Set(changes.map(({ field }) => field))];
  const named = fields.splice(0, FIELDS_IN_DETAIL).join(', ') + (fields.length ? ' and more' : '');
  const advice = isOfEntry
    ? ', and so which events its endpoints get. Change their event_types first'
    : '. A profile is replaced whole, so give every field that should stay';
  throw refusal(changes, `this would change ${named}${advice}`);
}
