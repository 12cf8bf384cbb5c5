import { join } from 'node:path';
import { brokenCustomer, cases, healthy, MINUTES, type Series } from './support/alert-cases';
import { CHART, readText, readYaml } from './support/chart';
import { ROOT, run, scratchDirectory } from './support/tools';

const RULES = join(ROOT, CHART, 'alerts.yaml');
const rules = readYaml(RULES).groups.flatMap((group) => group.rules);
const names = rules.map(({ alert }) => alert);
const scratch = scratchDirectory();

/** Has promtool run the rules over the series, and check how many of the chosen alerts fire. */
function promtoolTest(changes: Series, alertname: string, firing: number, workspace = '.*') {
  const input = Object.entries({ ...healthy, ...changes }).map(([series, values]) => ({
    series: series.replace('{', '{job="hookjet",namespace="webhooks",'),
    values,
  }));
  const check = {
    expr: `count(ALERTS{alertname=~"${alertname}",workspace=~"${workspace}",alertstate="firing"}) or vector(0)`,
    eval_time: `${MINUTES}m`,
    exp_samples: [{ labels: '{}', value: firing }],
  };
  const tests = [{ interval: '1m', input_series: input, promql_expr_test: [check] }];
  const file = scratch.write('test.json', JSON.stringify({ rule_files: [RULES], tests }));
  return run('promtool', ['test', 'rules', file]);
}

test('promtool passes the rules', () => {
  expect(run('promtool', ['check', 'rules', RULES])).toContain(`${rules.length} rules found`);
});

describe.each<string>(names)('%s', (name) => {
  test.each(cases[name].firing)('fires (%#)', (series) => {
    expect(promtoolTest(series, name, 1)).toContain('SUCCESS');
  });

  test.each(cases[name].quiet)('stays quiet (%#)', (series) => {
    expect(promtoolTest(series, name, 0)).toContain('SUCCESS');
  });
});

test.each([
  ['all is well', {}],
  ["a customer's endpoints are broken", brokenCustomer],
])('nothing fires when %s', (_, series) => {
  expect(promtoolTest(series, '.+', 0)).toContain('SUCCESS');
});

test.each(['HookjetWorkspaceFillsStorage', 'HookjetWorkspaceBacklogged'])(
  '%s names the workspace',
  (name) => {
    expect(promtoolTest(cases[name].firing[0], name, 1, 'a')).toContain('SUCCESS');
  },
);

test('each alert links to its own section of the runbook', () => {
  expect(readText('docs/runbook.md').match(/(?<=^### )Hookjet\w+$/gm)).toEqual(names);
  for (const { alert, annotations } of rules) {
    expect(annotations.runbook_url).toBe(`docs/runbook.md#${alert.toLowerCase()}`);
  }
});
