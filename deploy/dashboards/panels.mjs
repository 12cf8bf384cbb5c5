import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as StatBuilder } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as TableBuilder } from '@grafana/grafana-foundation-sdk/table';
import { PanelBuilder as GraphBuilder } from '@grafana/grafana-foundation-sdk/timeseries';

const datasource = { type: 'prometheus', uid: '${datasource}' };

/** A dashboard of titled rows, for the installation that its variables choose. */
export function board({ uid, title, description, rows }) {
  const builder = new dashboard.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(['hookjet'])
    .time({ from: 'now-1h', to: 'now' })
    .refresh('30s')
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .link(
      new dashboard.DashboardLinkBuilder('Hookjet')
        .type(dashboard.DashboardLinkType.Dashboards)
        .tags(['hookjet'])
        .includeVars(true)
        .keepTime(true),
    )
    .withVariable(
      new dashboard.DatasourceVariableBuilder('datasource').label('Source').type('prometheus'),
    )
    .withVariable(labelVariable('namespace', 'Namespace', 'hookjet_broker_connected'))
    .withVariable(
      labelVariable('job', 'Installation', 'hookjet_broker_connected{namespace="$namespace"}'),
    );

  let id = 0;
  for (const [heading, panels] of Object.entries(rows)) {
    builder.withRow(new dashboard.RowBuilder(heading).id(++id));
    for (const panel of panels) builder.withPanel(panel.id(++id).datasource(datasource));
  }
  return builder.build();
}

/** One current figure, amber from `warn` and red from `bad`. */
export function stat(title, description, unit, expr, [warn, bad] = []) {
  const steps = [
    { value: null, color: warn === undefined ? 'text' : 'green' },
    { value: warn, color: 'orange' },
    { value: bad, color: 'red' },
  ].filter((step) => step.value !== undefined);
  return new StatBuilder()
    .title(title)
    .description(description)
    .unit(unit)
    .span(4)
    .height(4)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .thresholds(
      new dashboard.ThresholdsConfigBuilder().mode(dashboard.ThresholdsMode.Absolute).steps(steps),
    )
    .withTarget(query(expr, 0).instant());
}

/** Lines over time. `lines` maps each legend to its query. */
export function graph(title, description, unit, lines) {
  return new GraphBuilder()
    .title(title)
    .description(description)
    .unit(unit)
    .min(0)
    .span(8)
    .height(8)
    .fillOpacity(10)
    .legend(new common.VizLegendOptionsBuilder().showLegend(true))
    .tooltip(new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi))
    .targets(
      Object.entries(lines).map(([legend, expr], index) =>
        query(expr, index).legendFormat(legend).range(),
      ),
    );
}

/** The ten endpoints with the highest value of a gauge now. */
export function ranking(title, description, column, gauge) {
  return new TableBuilder()
    .title(title)
    .description(description)
    .span(12)
    .height(9)
    .noValue('None')
    .withTarget(
      query(`topk(10, max by (workspace, endpoint) (${gauge}))`, 0).format('table').instant(),
    )
    .withTransformation({
      id: 'organize',
      options: {
        excludeByName: { Time: true },
        indexByName: { workspace: 0, endpoint: 1, Value: 2 },
        renameByName: { workspace: 'Workspace', endpoint: 'Endpoint', Value: column },
      },
    })
    .sortBy([new common.TableSortByFieldStateBuilder().displayName(column).desc(true)]);
}

function query(expr, index) {
  return new DataqueryBuilder().expr(expr).refId(String.fromCharCode(65 + index));
}

function labelVariable(name, label, selector) {
  return new dashboard.QueryVariableBuilder(name)
    .label(label)
    .datasource(datasource)
    .query(`label_values(${selector}, ${name})`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged);
}
