import { Gauge, type Registry } from 'prom-client';

/** The only series that name a workspace alone, so their number is fixed. */
const LISTED = 10;

const HELP = {
  attempts_per_second: 'Attempts a second, for the workspaces that have the most.',
  backlog: 'Deliveries that are due and waiting, for the workspaces that have the most.',
  fanout_lag_seconds: 'How far fan-out is behind, for the workspaces that it is most behind with.',
  storage_bytes: "The broker's storage that unfinished work takes, for those that take the most.",
};

type Filler = (gauge: Gauge) => void;

/** Apps that run in one process fill different stages of one gauge. */
const fillersOf = new WeakMap<object, Filler[]>();

function fillers(registry: Registry, figure: keyof typeof HELP, labelNames: string[]): Filler[] {
  const name = `hookjet_busiest_workspace_${figure}`;
  const known = fillersOf.get(registry.getSingleMetric(name) ?? registry);
  if (known) return known;
  const all: Filler[] = [];
  const gauge: Gauge = new Gauge({
    name,
    help: HELP[figure],
    labelNames,
    registers: [registry],
    collect: (): void => {
      gauge.reset();
      for (const fill of all) fill(gauge);
    },
  });
  fillersOf.set(gauge, all);
  return all;
}

/** A gauge of the workspaces with the largest figures. A workspace's figures are added up. */
export function registerBusiest<Uid>(
  registry: Registry,
  figure: keyof typeof HELP,
  nameOf: (workspace: Uid) => string | undefined,
  figures: () => Iterable<readonly [Uid, number]>,
  stage?: string,
): void {
  fillers(registry, figure, stage ? ['workspace', 'stage'] : ['workspace']).push((gauge) => {
    const sums = new Map<Uid, number>();
    for (const [uid, value] of figures())
      if (value > 0) sums.set(uid, (sums.get(uid) ?? 0) + value);
    for (const [uid, value] of [...sums].sort(([, a], [, b]) => b - a).slice(0, LISTED)) {
      const workspace = nameOf(uid);
      if (workspace !== undefined) gauge.set(stage ? { workspace, stage } : { workspace }, value);
    }
  });
}
