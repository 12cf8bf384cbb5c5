import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { decodeText, readChunks, readJsonFile } from '../client/files';
import { Failure } from '../failure';
import { type Fields, isFields, parseExactly, stringifyExactly, WrittenNumber } from './exact-json';
import { parseYaml } from './read-yaml';

/** The lists that a file can have, each with the field that names its items. */
const NAMED_BY = { profiles: 'name', sources: 'name', workspaces: 'id' } as const;
const KINDS = Object.keys(NAMED_BY) as Kind[];
export type Kind = keyof typeof NAMED_BY;

const IS_YAML = /\.ya?ml$/i;
const IS_SETTINGS = /\.(json|ya?ml)$/i;
/** For YAML's anchors, and for editors. */
const IS_REMARK = /^(x-|\$schema$)/;

/** One profile, source or workspace of a file. */
export interface Declaration {
  readonly file: string;
  readonly name: string;
  /** As the API takes it. */
  readonly json: string;
  /** Of a workspace. */
  readonly profile?: unknown;
}

export type Declarations = Readonly<Record<Kind, Declaration[]>>;

const asText = (id: unknown): unknown =>
  id instanceof WrittenNumber ? id.text : typeof id === 'number' ? String(id) : id;

/** Items come as a list, or as an object by their names. */
function itemsOf(value: unknown, key: string, place: string): Fields[] {
  if (!Array.isArray(value) && !isFields(value))
    throw new Failure(`has ${place} that is neither a list nor an object`);
  const isList = Array.isArray(value);
  return Object.entries(value as object).map(([position, item]: [string, unknown]) => {
    const at = isList ? `${place}[${position}]` : `${place}.${position}`;
    const fields = item ?? (isList ? null : {});
    if (!isFields(fields)) throw new Failure(`has ${at} that is not an object`);
    const name = asText(fields[key]) ?? (isList ? undefined : position);
    if (typeof name !== 'string') throw new Failure(`has ${at} with no ${key}`);
    if (!isList && name !== position) throw new Failure(`has ${at} with another ${key}`);
    return { ...fields, [key]: name };
  });
}

function declare(kind: Kind, file: string, item: Fields): Declaration {
  const { [NAMED_BY[kind]]: name, ...fields } = item as Fields & Record<'id' | 'name', string>;
  if (kind === 'profiles') return { file, name, json: stringifyExactly(fields) };
  const users = kind === 'workspaces' && item.users && itemsOf(item.users, 'id', `${name}.users`);
  const json = stringifyExactly(users ? { ...item, users } : item);
  return { file, name, json, profile: item.profile };
}

function* declarationsIn(file: string, document: unknown): Iterable<[Kind, Declaration]> {
  const expected = '"profiles", "sources" or "workspaces"';
  if (!isFields(document)) throw new Failure(`must hold an object with ${expected}`);
  for (const [field, value] of Object.entries(document)) {
    if (IS_REMARK.test(field)) continue;
    const kind = KINDS.find((each) => each === field);
    if (!kind) throw new Failure(`has "${field}", which is not ${expected}`);
    for (const item of itemsOf(value ?? [], NAMED_BY[kind], kind))
      yield [kind, declare(kind, file, item)];
  }
}

async function readFile(file: string): Promise<[Kind, Declaration][]> {
  const isYaml = IS_YAML.test(file);
  const bytes = isYaml ? await buffer(readChunks(file)) : (await readJsonFile(file)).bytes;
  try {
    const text = decodeText(bytes);
    const documents = isYaml ? parseYaml(text) : [parseExactly(text)];
    return documents.flatMap((document) => [...declarationsIn(file, document)]);
  } catch (error) {
    throw error instanceof Failure ? new Failure(`${file} ${error.message}`) : error;
  }
}

/** Hidden files and folders are left out: git and Kubernetes keep their own there. */
async function filesIn(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const name of (await readdir(folder)).filter((each) => !each.startsWith('.')).sort()) {
    const path = join(folder, name);
    if (await isFolder(path)) files.push(...(await filesIn(path)));
    else if (IS_SETTINGS.test(name)) files.push(path);
  }
  return files;
}

/** What cannot be read is taken for a file, whose reading then says why. */
const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );

/** Of a file, of a folder's files, or of standard input for `-`. */
export async function readDeclarations(path: string): Promise<Declarations> {
  const files = (await isFolder(path)) ? await filesIn(path) : [path];
  if (files.length === 0) throw new Failure(`${path} has no .json, .yaml or .yml file`);
  const declarations: Declarations = { profiles: [], sources: [], workspaces: [] };
  const seen = new Map<string, string>();
  for (const file of files) {
    for (const [kind, declaration] of await readFile(file)) {
      const label = `${kind.slice(0, -1)} ${declaration.name}`;
      const other = seen.get(label);
      if (other) throw new Failure(`The ${label} is in ${other}, and again in ${file}`);
      seen.set(label, file);
      declarations[kind].push(declaration);
    }
  }
  if (seen.size === 0) throw new Failure(`${path} has no profile, source or workspace`);
  return declarations;
}
