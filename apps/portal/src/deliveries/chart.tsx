import { Group, NativeSelect, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAddress } from '../ui/address';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { SERIES, useActivity, type Bar } from './activity';
import { ChartBars } from './chart-bars';
import classes from './chart.module.css';
import { PERIOD_OPTIONS, PERIODS, type Period } from './period';

function Totals({ bars }: { bars: readonly Bar[] }): ReactNode {
  return (
    <Group gap="4px 20px">
      {SERIES.map(({ key, label, color }, index) => {
        const total = bars.reduce((sum, bar) => sum + bar[key], 0);
        return (
          (total > 0 || index < 2) && (
            <Text key={key} c="dimmed">
              <span className={classes.swatch} style={{ background: color }} />
              <b className={classes.total}>{total.toLocaleString('en')}</b> {label}
            </Text>
          )
        );
      })}
    </Group>
  );
}

export const useChartPeriod = (): Period => useAddress().choice('chart', PERIODS) ?? 'day';

export function PeriodPicker({ size = 'xs' }: { size?: 'xs' | 'sm' }): ReactNode {
  const address = useAddress();
  return (
    <NativeSelect
      aria-label="Chart period"
      size={size}
      data={PERIOD_OPTIONS}
      value={useChartPeriod()}
      onChange={(event) => address.set({ chart: event.target.value })}
    />
  );
}

export function Chart({ bars }: { bars: readonly Bar[] }): ReactNode {
  return (
    <>
      <Totals bars={bars} />
      <ChartBars bars={bars} period={useChartPeriod()} />
    </>
  );
}

export function DeliveryChart({ endpointId }: { endpointId?: string }): ReactNode {
  const activity = useActivity(useChartPeriod(), endpointId);
  return (
    <Panel title="Activity" actions={<PeriodPicker />}>
      <Loaded query={activity}>{(bars) => <Chart bars={bars} />}</Loaded>
    </Panel>
  );
}
