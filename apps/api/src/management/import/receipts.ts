import { hashToken } from '@hookjet/secrets';
import type { EntityManager } from '@mikro-orm/postgresql';
import { tokenHashOf } from '../keys';
import type { ImportedWorkspace } from './import-fields';

/** A key is known by its id, if the file gives one, and by the hash of its token. */
export type Kind = 'workspace' | 'user' | 'key' | 'token' | 'endpoint';

/** A hash, since it outlives the workspace. Migration 0004 computes the same. */
const digestOf = (workspace: string, kind: Kind, name: string): string =>
  hashToken(`${workspace} ${kind} ${name}`);

function digestsOf({ id, users = [], keys = [], endpoints = [] }: ImportedWorkspace): string[] {
  const of = (kind: Kind, names: (string | undefined)[]): string[] =>
    names.flatMap((name) => (name === undefined ? [] : digestOf(id, kind, name)));
  return [
    ...of('workspace', [id]),
    ...of(
      'user',
      users.map((user) => user.id),
    ),
    ...of(
      'key',
      keys.map((key) => key.id),
    ),
    ...of('token', keys.map(tokenHashOf)),
    ...of(
      'endpoint',
      endpoints.map((endpoint) => endpoint.id),
    ),
  ];
}

const GIVEN = 'select json_array_elements_text(?)';
const asParameter = (inputs: ImportedWorkspace[]): string[] => [
  JSON.stringify(inputs.flatMap(digestsOf)),
];

/** What earlier imports named. A thing that has a receipt and does not exist was deleted since. */
export class Receipts {
  constructor(private readonly digests: ReadonlySet<string> = new Set()) {}

  static async read(em: EntityManager, inputs: ImportedWorkspace[]): Promise<Receipts> {
    const rows = await em.execute<{ digest: string }[]>(
      `select digest from import_receipts where digest in (${GIVEN})`,
      asParameter(inputs),
    );
    return new Receipts(new Set(rows.map(({ digest }) => digest)));
  }

  /** In order, so that two imports at once cannot deadlock. */
  static async write(em: EntityManager, inputs: ImportedWorkspace[]): Promise<void> {
    await em.execute(
      `insert into import_receipts ${GIVEN} order by 1 on conflict do nothing`,
      asParameter(inputs),
    );
  }

  has(workspace: string, kind: Kind, name: string | undefined): boolean {
    return name !== undefined && this.digests.has(digestOf(workspace, kind, name));
  }
}
