import { buffer } from 'node:stream/consumers';
import type { Schemas } from '@hookjet/client';
import { EVENT_ID } from '@hookjet/payload';
import { decodeText, readChunks } from '../client/files';
import { Failure } from '../failure';

export type Selection = Omit<Schemas['OperatorSelectionInput'], 'workspaces' | 'dry_run'>;

export interface SelectionOptions {
  eventTypes?: string[];
  eventId?: string[];
  eventIdsFrom?: string[];
  since?: string;
  until?: string;
  reference?: string;
  recipient?: string;
  producerKey?: string;
  source?: string;
}

/** The most that the API takes. */
const IDS_A_JOB = 1000;

/** One a line. A file with none is refused, since leaving the field out would select more. */
async function readEventIds(file: string): Promise<string[]> {
  const bytes = await buffer(readChunks(file));
  try {
    const lines = decodeText(bytes)
      .split(/\r\n?|\n/)
      .map((line) => line.trim());
    const faulty = lines.findIndex((line) => line !== '' && !EVENT_ID.test(line));
    if (faulty >= 0)
      throw new Failure(`must have one event id a line, but line ${faulty + 1} is not one`);
    const ids = lines.filter((id) => id !== '');
    if (ids.length === 0) throw new Failure('has no event ids');
    return ids;
  } catch (error) {
    throw new Failure(`${file === '-' ? 'The input' : file} ${(error as Error).message}`);
  }
}

/** One selection for each job. Only a long list of ids takes more than one. */
export async function selectionsOf(options: SelectionOptions): Promise<Selection[]> {
  const { since, until, reference, recipient, source, eventId = [], eventIdsFrom = [] } = options;
  const selection = {
    ...{ since, until, reference, recipient, source },
    ...{ producer_key_id: options.producerKey, event_types: options.eventTypes },
  };
  const fromFiles = await Promise.all(eventIdsFrom.map(readEventIds));
  const ids = [...new Set([...eventId, ...fromFiles.flat()])];
  if (ids.length === 0) return [selection];
  return Array.from({ length: Math.ceil(ids.length / IDS_A_JOB) }, (_, part) => ({
    ...selection,
    event_ids: ids.slice(part * IDS_A_JOB, (part + 1) * IDS_A_JOB),
  }));
}

export const isEmpty = (selection: Selection): boolean =>
  Object.values(selection).every((value) => value === undefined);
