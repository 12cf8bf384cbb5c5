import { Group, NativeSelect, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAddress } from '../ui/address';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { SERIES, useActivity, type Bar } from './activity';
import { ChartBars } from './chart-bars';
import classes from './chart.module.css';
import { PERIOD_OPTIONS, PERIODS } from './period';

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

export function DeliveryChart({ endpointId }: { endpointId?: string }): ReactNode {
  const address = useAddress();
  const period = address.choice('chart', PERIODS) ?? 'day';
  const activity = useActivity(period, endpointId);
  const picker = (
    <NativeSelect
      aria-label="Chart period"
      size="xs"
      data={PERIOD_OPTIONS}
      value={period}
      onChange={(event) => address.set({ chart: event.target.value })}
    />
  );
  return (
    <Panel title="Activity" actions={picker}>
      <Loaded query={activity}>
        {(bars) => (
          <>
            <Totals bars={bars} />
            <ChartBars bars={bars} period={period} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
