import { Failure } from '../failure';
import { Refused, type ApiClient } from './api-client';
import { readJsonFile } from './files';

export const KINDS = ['workspaces', 'users', 'keys', 'endpoints'] as const;
export type Counts = Record<
  (typeof KINDS)[number],
  { created: number; existing: number; deleted?: number }
>;

interface Flags {
  dry_run: boolean;
  restore_deleted?: boolean;
}

/** Well inside what the API takes in one call, which is one transaction. */
const WORKSPACES_A_CALL = 200;
const BYTES_A_CALL = 1024 * 1024;

interface Call {
  /** The index in the file of its first workspace. */
  offset: number;
  body: { workspaces: unknown[] };
}

/** The file can ask for a dry run too, as the route's body can. */
export async function importFile(
  client: ApiClient,
  file: string,
  asked: Flags,
): Promise<Counts & { dry_run: boolean }> {
  const { value } = await readJsonFile(file);
  const calls = callsFor(file, value);
  const { dry_run: inFile } = value as { dry_run?: unknown };
  if (typeof (inFile ?? false) !== 'boolean')
    throw new Failure(`In ${file}, "dry_run" must be true or false`);
  const flags = { ...asked, dry_run: asked.dry_run || inFile === true };
  // Each call is all or nothing; a rehearsal finds a late fault before an early call is made.
  if (!flags.dry_run && calls.length > 1) await sendAll(client, calls, { ...flags, dry_run: true });
  return { dry_run: flags.dry_run, ...(await sendAll(client, calls, flags)) };
}

function callsFor(file: string, document: unknown): Call[] {
  const { workspaces, ...rest } = { ...(document as object) } as { workspaces?: unknown };
  if (!Array.isArray(workspaces)) {
    throw new Failure(`${file} must hold an object with a "workspaces" list`);
  }
  let call: Call = { offset: 0, body: { ...rest, workspaces: [] } };
  const calls = [call];
  let bytes = 0;
  for (const [index, workspace] of (workspaces as unknown[]).entries()) {
    const size = JSON.stringify(workspace, refusingRoundedNumbers(index)).length;
    const count = call.body.workspaces.length;
    if (count >= WORKSPACES_A_CALL || (count > 0 && bytes + size > BYTES_A_CALL)) {
      calls.push((call = { offset: index, body: { ...rest, workspaces: [] } }));
      bytes = 0;
    }
    call.body.workspaces.push(workspace);
    bytes += size;
  }
  return calls;
}

/** Parsing has rounded such a number, and an id must come over exactly. */
const refusingRoundedNumbers =
  (index: number) =>
  (name: string, value: unknown): unknown => {
    if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    throw new Failure(
      `In workspaces[${index}], "${name}" is too large a number: write it in quotes`,
    );
  };

async function sendAll(client: ApiClient, calls: Call[], flags: Flags): Promise<Counts> {
  const totals = Object.fromEntries(
    KINDS.map((kind) => [kind, { created: 0, existing: 0 }]),
  ) as Counts;
  for (const { offset, body } of calls) {
    const counts = await client
      .send<Counts>('POST', '/v1/import', { ...body, ...flags })
      .catch((error: unknown) => {
        throw error instanceof Refused ? new Failure(placedInFile(error.message, offset)) : error;
      });
    for (const kind of KINDS) {
      const [total, { created, existing, deleted }] = [totals[kind], counts[kind]];
      total.created += created;
      total.existing += existing;
      if (deleted) total.deleted = (total.deleted ?? 0) + deleted;
    }
  }
  return totals;
}

const placedInFile = (message: string, offset: number): string =>
  message.replace(/(?<=workspaces\[)\d+/g, (index) => String(Number(index) + offset));
