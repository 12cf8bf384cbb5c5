import type { Schemas } from '@hookjet/client';
import { Failure } from '../failure';
import { Refused, type ApiClient } from './api-client';
import { readJsonFile } from './files';

export const KINDS = ['workspaces', 'users', 'keys', 'endpoints'] as const;
type Counts = Omit<Schemas['ImportReport'], 'dry_run'>;
type Flags = Omit<Schemas['ImportRequest'], 'workspaces'>;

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
): Promise<Schemas['ImportReport']> {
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
  const none = { created: 0, existing: 0 };
  const totals: Record<keyof Counts, Schemas['ImportCount']> = {
    workspaces: none,
    users: none,
    keys: none,
    endpoints: none,
  };
  for (const { offset, body } of calls) {
    // The API checks what the file holds.
    const request = { body: { ...body, ...flags } as Schemas['ImportRequest'] };
    const counts = await client.send('POST /v1/import', request).catch((error: unknown) => {
      throw error instanceof Refused ? new Failure(placedInFile(error.message, offset)) : error;
    });
    for (const kind of KINDS) totals[kind] = sum(totals[kind], counts[kind]);
  }
  return totals;
}

function sum(one: Schemas['ImportCount'], other: Schemas['ImportCount']): Schemas['ImportCount'] {
  const deleted = (one.deleted ?? 0) + (other.deleted ?? 0);
  return {
    created: one.created + other.created,
    existing: one.existing + other.existing,
    ...(deleted > 0 && { deleted }),
  };
}

const placedInFile = (message: string, offset: number): string =>
  message.replace(/(?<=workspaces\[)\d+/g, (index) => String(Number(index) + offset));
