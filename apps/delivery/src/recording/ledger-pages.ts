import {
  type Connection,
  LEDGER_TABLE,
  type LedgerLine,
  type LedgerPage,
  type State,
  type StateTable,
} from '@hookjet/broker';
import type { EndpointUid } from '@hookjet/records';

const PAGE_BYTES = 128 * 1024;

/** At most, as JSON. */
const bytesOf = ({ finished = [] }: LedgerLine): number =>
  finished.reduce((sum, { indexes }) => sum + 96 + 3 * indexes.length, 96);

class Page {
  readonly lines: LedgerLine[] = [];
  private bytes = 0;

  /** Says whether it did. An empty page takes any line. */
  takes(line: LedgerLine, mostBytes: number): boolean {
    const bytes = this.bytes + bytesOf(line);
    if (bytes > mostBytes && this.lines.length > 0) return false;
    this.lines.push(line);
    this.bytes = bytes;
    return true;
  }
}

/**
 * The ledger's lines in STATE. Pages are written separately, and a crash between two must drop no
 * line. So a line stays on its page, or moves to a new one, which is stored before the old.
 */
export class LedgerPages {
  private readonly table: StateTable<LedgerPage>;
  /** The number of the page that each line is on. */
  private places = new Map<EndpointUid, number>();
  private stored: number[] = [];

  constructor(
    state: State,
    private readonly connection: Pick<Connection, 'maxMessageBytes'>,
  ) {
    this.table = state.table(LEDGER_TABLE);
  }

  /** Of a line that is on two pages, the later page has the later copy. */
  async load(): Promise<LedgerLine[]> {
    const pages = await this.table.load();
    const lines = new Map<EndpointUid, LedgerLine>();
    this.stored = [...pages.keys()].map(Number).sort((a, b) => a - b);
    for (const number of this.stored) {
      for (const line of pages.get(String(number))?.lines ?? []) {
        lines.set(line.endpoint, line);
        this.places.set(line.endpoint, number);
      }
    }
    return [...lines.values()];
  }

  /** Replaces all the lines. One call may be under way at a time. */
  async write(lines: readonly LedgerLine[]): Promise<void> {
    const old = this.stored;
    const pages = this.paginate(lines);
    const store = (number: number): Promise<void> => {
      const page = pages.get(number);
      const key = String(number);
      return page ? this.table.put(key, { lines: page.lines }) : this.table.delete(key);
    };
    this.stored = [...pages.keys()];
    this.places = new Map(
      [...pages].flatMap(([number, page]) => page.lines.map(({ endpoint }) => [endpoint, number])),
    );
    await Promise.all(this.stored.filter((number) => !old.includes(number)).map(store));
    await Promise.all(old.map(store));
  }

  /** A page is filled only half way, since its lines grow. One that would be empty is left out. */
  private paginate(lines: readonly LedgerLine[]): Map<number, Page> {
    const most = Math.min(PAGE_BYTES, this.connection.maxMessageBytes / 2);
    const pages = new Map(this.stored.map((number) => [number, new Page()]));
    const unlisted = lines.filter(({ endpoint }) => !this.places.has(endpoint));
    const homeless: LedgerLine[] = [];
    for (const line of lines) {
      const place = this.places.get(line.endpoint);
      if (place !== undefined && !pages.get(place)?.takes(line, most)) homeless.push(line);
    }
    const old = [...pages.values()];
    for (const line of unlisted)
      if (!old.some((page) => page.takes(line, most / 2))) homeless.push(line);

    let last = Math.max(-1, ...this.stored);
    let page: Page | undefined;
    for (const line of homeless)
      while (!page?.takes(line, most / 2)) pages.set(++last, (page = new Page()));
    return new Map([...pages].filter(([, each]) => each.lines.length > 0));
  }
}
