import { type Command, InvalidArgumentError, Option } from 'commander';
import { Failure } from '../failure';
import { repeated } from './options';

export type Metadata = Record<string, string>;

export interface MetadataOptions {
  metadata?: Metadata;
  removeMetadata?: string[];
}

function pair(text: string, earlier: Metadata = {}): Metadata {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name || value === undefined) throw new InvalidArgumentError('Give it as name=value.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value };
}

const option = (description: string): Option =>
  new Option('--metadata <name=value>', `${description}; may be repeated`).argParser(pair);

export const metadataFilter = (): Option => option('only those with this metadata');
export const newMetadata = (): Option => option('a string of your own');

export const withMetadataEdits = (command: Command): Command =>
  command
    .addOption(option('a string of your own, set beside its others'))
    .option('--remove-metadata <name>', 'may be repeated', repeated);

export const editsMetadata = ({ metadata, removeMetadata }: MetadataOptions): boolean =>
  (metadata ?? removeMetadata) !== undefined;

/** The API replaces metadata as a whole. Undefined if the options leave it alone. */
export function editMetadata(stored: Metadata, options: MetadataOptions): Metadata | undefined {
  if (!editsMetadata(options)) return undefined;
  const { metadata: set = {}, removeMetadata: removed = [] } = options;
  for (const name of removed) {
    if (Object.hasOwn(set, name)) throw new Failure(`${name} cannot be both set and removed`);
    if (!Object.hasOwn(stored, name)) throw new Failure(`There is no metadata named ${name}`);
  }
  const kept = Object.entries(stored).filter(([name]) => !removed.includes(name));
  return { ...Object.fromEntries(kept), ...set };
}
