import type { ProfileBook, ProfileDocument } from '@hookjet/profiles';
import type { EntityManager } from '@mikro-orm/postgresql';
import { type FieldFault, Problem } from '../../http';
import { type BreakingChange, breakingChanges } from './breaking-changes';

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

/** The safeguards that `profile` would lose only because `sent` does not mention them. */
function droppedSafeguards(
  profile: string,
  before: ProfileBook,
  after: ProfileBook,
  sent: ProfileDocument,
): BreakingChange[] {
  const [was, becomes] = [before.document(profile), after.document(profile)];
  return SAFEGUARDS.filter((field) => valueAt(sent, field) === undefined)
    .map((field) => ({ profile, field, from: valueAt(was, field), to: valueAt(becomes, field) }))
    .filter(({ from, to }) => from && !to);
}

/** Those of the given profiles that a workspace or an endpoint is on, with what endpoints ask for. */
const IN_USE = `
  with uses as (
    select profile, '[]'::jsonb as event_types from workspaces
    union
    select coalesce(e.profile, w.profile), e.event_types
    from endpoints e join workspaces w on w.uid = e.workspace_uid)
  select profile, array_remove(array_agg(distinct type), null) as subscriptions
  from uses left join jsonb_array_elements_text(event_types) as type on true
  where profile in (?) group by profile order by profile`;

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

/** Refuses a new version that would break what runs on `name`, or on a profile that extends it. */
export async function requireHarmless(
  em: EntityManager,
  name: string,
  sent: ProfileDocument,
  before: ProfileBook,
  after: ProfileBook,
): Promise<void> {
  const uses = await em.execute<{ profile: string; subscriptions: string[] }[]>(IN_USE, [
    [name, ...before.dependants(name)],
  ]);
  const changes = uses.flatMap(({ profile, subscriptions }) => [
    ...breakingChanges(profile, before, after, subscriptions),
    ...droppedSafeguards(profile, before, after, sent),
  ]);
  if (changes.length === 0) return;

  const fields = [...new Set(changes.map(({ field }) => field))];
  const named = fields.splice(0, FIELDS_IN_DETAIL).join(', ') + (fields.length ? ' and more' : '');
  const detail =
    `The profile is in use, and this would change ${named}. A profile is replaced whole, so ` +
    'give every field that should stay, or force the change with ?force=true';
  throw new Problem(409, 'PROFILE_IN_USE', detail, {
    errors: changes.map(faultOf),
    facts: { changes },
  });
}
