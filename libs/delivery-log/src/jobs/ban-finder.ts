import { Batcher, Directory } from '@hookjet/directory';
import type { BanKind, BanLookup, Bans, Finding } from '@hookjet/policy';
import type { Stamp } from '@hookjet/records';
import { Database } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { toStamp } from '../tables/columns';
import { isListedIn } from '../tables/sendable';

interface Question {
  readonly bans: Pick<Bans, 'workspace' | 'recipients'>;
  readonly acceptances: readonly Stamp[];
}

interface Row {
  acceptance: string;
  listed_by: BanKind | null;
  is_logged: boolean | null;
  reference: string | null;
  producer_key_id: string | null;
  source: string | null;
  recipients: string[];
}

/** Each is one endpoint's, of a few hundred events. */
const QUESTIONS_AT_ONCE = 20;

const OF_ASKED = 'workspace_uid = asked.workspace and acceptance = asked.stamp';

const FIND = `
  select asked.stamp as acceptance, e.*,
    case when ${isListedIn('withdrawn_events', 'asked.workspace', 'asked.stamp')} then 'withdrawal'
      when ${isListedIn('erased_events', 'asked.workspace', 'asked.stamp')} then 'erasure' end as listed_by,
    array(select user_id from log_recipients where ${OF_ASKED} and user_id = any($3)) as recipients
  from unnest($1::bigint[], $2::uuid[]) as asked (workspace, stamp) left join lateral (
    select true as is_logged, reference, producer_key_id, source from log_events where ${OF_ASKED} limit 1
  ) e on true`;

function findingOf(row: Row): Finding {
  const traits = {
    reference: row.reference ?? undefined,
    producerKeyId: row.producer_key_id ?? undefined,
    source: row.source ?? undefined,
    recipients: row.recipients,
  };
  return { listedBy: row.listed_by, traits: row.is_logged ? traits : undefined };
}

/** Answers fan-out and delivery from the log. It takes one connection, however many endpoints ask. */
@Injectable()
export class BanFinder implements BanLookup {
  private readonly batches = new Batcher(
    (questions: Question[]) => this.directory.read(() => this.read(questions)),
    QUESTIONS_AT_ONCE,
  );

  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
  ) {}

  find(
    bans: Question['bans'],
    acceptances: readonly Stamp[],
  ): Promise<ReadonlyMap<Stamp, Finding>> {
    return this.batches.add({ bans, acceptances });
  }

  private async read(questions: readonly Question[]): Promise<Map<Stamp, Finding>> {
    const asked = new Map(
      questions.flatMap(({ bans, acceptances }) =>
        acceptances.map((each) => [each, bans.workspace]),
      ),
    );
    const recipients = new Set(questions.flatMap(({ bans }) => bans.recipients));
    const values = [[...asked.values()], [...asked.keys()], [...recipients]];
    const { rows } = await this.database.pool.query<Row>(FIND, values);
    return new Map(rows.map((row) => [toStamp(row.acceptance), findingOf(row)]));
  }
}
