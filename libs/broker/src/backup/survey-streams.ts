import { findLayoutStream, type Link } from '../ensure-streams';
import type { Layout } from '../layout';
import { ownerOfStreams } from '../stream-owner';

/** What a server has of Hookjet's. */
export interface StreamSurvey {
  /** The id of the database that the streams belong to. */
  readonly owner?: string;
  readonly isEmpty: boolean;
  /** An app runs, or did a moment ago. */
  readonly isInUse: boolean;
  /** A restore was cut short. */
  readonly isHalfRestored: boolean;
}

export async function surveyStreams(link: Link): Promise<StreamSurvey> {
  const { names, recorded } = await findLayoutStream(link);
  const filled: string[] = [];
  for (const name of [...names].filter((each) => link.namespace.owns(each))) {
    if ((await link.manager.streams.info(name)).state.messages > 0) filled.push(name);
  }
  return {
    owner: names.has(link.namespace.state.name) ? await ownerOfStreams(link) : undefined,
    isEmpty: filled.length === 0,
    isInUse: filled.includes(link.namespace.leases.name),
    isHalfRestored: (JSON.parse(recorded?.description ?? '{}') as Layout).restoring === true,
  };
}
