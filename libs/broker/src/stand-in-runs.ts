import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { StateStore } from './state-store';

const TABLE = 'stand_ins';

/** Its end is null while it is being written, and after a crash until the next is. */
export type Run = [after: number, through: number | null];

/** Where in a stream the stand-ins are, so that a search for old history need not read all the new. */
@Injectable()
export class StandInRuns {
  constructor(
    private readonly broker: Broker,
    private readonly state: StateStore,
  ) {}

  /** In order. */
  async of(stream: string): Promise<Run[]> {
    return (await this.state.read<{ runs: Run[] }>(TABLE, 0, stream))?.runs ?? [];
  }

  /** `work` calls `open` before each stand-in that it appends. */
  async during<Result>(
    stream: string,
    work: (open: () => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    let opened: Promise<void> | undefined;
    const result = await work(() => (opened ??= this.end(stream, { beginsAnother: true })));
    if (opened) await this.end(stream, { beginsAnother: false });
    return result;
  }

  private async end(stream: string, { beginsAnother }: { beginsAnother: boolean }): Promise<void> {
    const { first_seq, last_seq } = await this.broker.stateOf(stream);
    const runs = (await this.of(stream))
      .filter(([, through]) => (through ?? Infinity) >= first_seq)
      .map(([after, through]): Run => [after, through ?? last_seq]);
    if (beginsAnother) runs.push([last_seq, null]);
    await this.state.write(TABLE, 0, stream, { runs });
  }
}
