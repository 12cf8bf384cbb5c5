import type { Schemas } from '@hookjet/api-types';
import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { LIVE_MS, useRead } from '../../api/hooks';
import { barsOf } from '../../deliveries/activity';
import { Chart, PeriodPicker, useChartPeriod } from '../../deliveries/chart';
import { type Period, PERIODS } from '../../deliveries/period';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Panel } from '../../ui/panel';
import { Attention } from './attention';
import { FirstSteps } from './first-steps';
import { Headlines } from './headlines';
import { Sources, StatusNotices, SuspensionButton } from './status';

const API_PERIODS = { hour: '1h', day: '24h', week: '7d', month: '30d' } as const;

interface Props {
  readonly overview: Schemas['OverviewView'];
  readonly status: Schemas['StatusView'] | undefined;
  readonly period: Period;
}

function Activity({ overview, status, period }: Props): ReactNode {
  const { data, bucket_ms, attention } = overview;
  return (
    <>
      <Panel flush>
        <Headlines overview={overview} status={status} />
      </Panel>
      <Panel title="Deliveries">
        <Chart bars={barsOf(data, PERIODS[period].span, Date.now(), bucket_ms)} />
      </Panel>
      <Attention attention={attention} />
    </>
  );
}

export function OverviewPage(): ReactNode {
  const period = useChartPeriod();
  const live = { refreshMs: 2 * LIVE_MS, keep: true };
  const query = useRead(
    'GET /v1/console/overview',
    { query: { period: API_PERIODS[period] } },
    live,
  );
  const statusQuery = useRead('GET /v1/status', {}, live);
  const status = statusQuery.error ? undefined : statusQuery.data;
  const actions = (
    <>
      {query.data?.has.event && <PeriodPicker size="sm" />}
      {status && <SuspensionButton suspended={status.suspended} />}
    </>
  );
  return (
    <Page title="Overview" hint="How sending is going, over every workspace." actions={actions}>
      {status && <StatusNotices status={status} />}
      <Loaded query={query}>
        {(overview) => (
          <Stack>
            {overview.has.event ? (
              <Activity overview={overview} status={status} period={period} />
            ) : (
              <FirstSteps has={overview.has} />
            )}
          </Stack>
        )}
      </Loaded>
      {status && <Sources sources={status.sources} />}
    </Page>
  );
}
