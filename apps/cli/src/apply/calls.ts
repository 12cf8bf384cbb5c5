import type { Schemas } from '@hookjet/client';
import { type ApiClient, Refused } from '../client/api-client';
import { Failure } from '../failure';
import type { Declaration, Declarations, Kind } from './declarations';

export type Report = Schemas['ApplyReport'];
export type Flags = Pick<Schemas['ApplyRequest'], 'dry_run' | 'prune' | 'force'>;

/** Each call's workspaces are one transaction, for which their events wait. */
const WORKSPACES_A_CALL = 200;
const BYTES_A_CALL = 256 * 1024;
const NOTHING: Declarations = { profiles: [], sources: [], workspaces: [] };

/** Profiles first, since workspaces name them; sources last, since their events name workspaces. */
function split({ profiles, sources, workspaces }: Declarations): Declarations[] {
  const parts: Declaration[][] = [];
  let bytes = 0;
  for (const workspace of workspaces) {
    const last = parts.at(-1);
    bytes += workspace.json.length;
    if (last && last.length < WORKSPACES_A_CALL && bytes <= BYTES_A_CALL) last.push(workspace);
    else {
      parts.push([workspace]);
      bytes = workspace.json.length;
    }
  }
  return [
    ...(profiles.length > 0 ? [{ ...NOTHING, profiles }] : []),
    ...parts.map((part) => ({ ...NOTHING, workspaces: part })),
    ...(sources.length > 0 ? [{ ...NOTHING, sources }] : []),
  ];
}

function bodyOf({ profiles, sources, workspaces }: Declarations, flags: Flags): Buffer {
  const members = [
    `"profiles":{${profiles.map(({ name, json }) => `${JSON.stringify(name)}:${json}`).join()}}`,
    `"sources":[${sources.map(({ json }) => json).join()}]`,
    `"workspaces":[${workspaces.map(({ json }) => json).join()}]`,
  ];
  return Buffer.from(`{${members.join()},${JSON.stringify(flags).slice(1)}`);
}

function withUserNamed(field: string, { json }: Declaration): string {
  return field.replace(/^users\[(\d+)\]\./, (_, index: string) => {
    const { users } = JSON.parse(json) as { users: { id: string }[] };
    return `user ${users[Number(index)]?.id}: `;
  });
}

/** The API names a fault by its place in the call, and a person needs the file and the name. */
function placed(location: string, call: Declarations): string {
  const [, kind, index, rest = ''] = /^(sources|workspaces)\[(\d+)\]\.?(.*)/s.exec(location) ?? [];
  const prefixOf = ({ name }: Declaration): string => `profiles.${name}.`;
  const profile = call.profiles.find((each) => `${location}.`.startsWith(prefixOf(each)));
  const item = profile ?? call[kind as Kind]?.[Number(index)];
  if (!item) return location;
  const field = profile ? location.slice(prefixOf(profile).length) : withUserNamed(rest, item);
  return `${item.file}: ${(kind ?? 'profiles').slice(0, -1)} ${item.name}${field && `: ${field}`}`;
}

function failureOf(error: Refused, call: Declarations): Failure {
  const { errors = [] } = error.problem;
  if (errors.length === 0) return error;
  const faults = errors.map(({ location, message }) => ({
    location: placed(location, call),
    message,
  }));
  return new Refused(error.status, {
    ...error.problem,
    detail: 'The settings were refused. Mend these first, as there may be more',
    errors: faults,
  });
}

function send(client: ApiClient, call: Declarations, flags: Flags): Promise<Report> {
  return client.send('POST /v1/apply', { body: bodyOf(call, flags) }).catch((error: unknown) => {
    throw error instanceof Refused ? failureOf(error, call) : error;
  });
}

/** What one call changed, or would. */
export interface Step extends Pick<Report, 'differences'> {
  readonly call: Declarations;
}

/** Checks everything, and changes nothing. */
export async function rehearse(
  client: ApiClient,
  declarations: Declarations,
  flags: Flags,
): Promise<Step[]> {
  const steps: Step[] = [];
  const unstored = new Set<unknown>();
  for (const call of split(declarations)) {
    // A profile that is not stored yet has to go along with the workspaces that name it.
    const needsProfiles = call.workspaces.some(({ profile }) => unstored.has(profile));
    const sent = needsProfiles ? { ...call, profiles: declarations.profiles } : call;
    const report = await send(client, sent, { ...flags, dry_run: true });
    const differences = report.differences.filter(
      ({ kind }) => !needsProfiles || kind !== 'profile',
    );
    for (const { kind, id, action } of differences)
      if (kind === 'profile' && action === 'create') unstored.add(id);
    steps.push({ call, differences });
  }
  return steps;
}

/** Makes the calls that the rehearsal found something to do in. */
export async function* carryOut(
  client: ApiClient,
  steps: readonly Step[],
  flags: Flags,
): AsyncGenerator<Step> {
  for (const { call } of steps.filter(({ differences }) => differences.length > 0))
    yield { call, differences: (await send(client, call, flags)).differences };
}
