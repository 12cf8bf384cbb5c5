import { freePort, until } from '../../../test/support';
import { NAMESPACE, ofKind } from './chart';
import type { Release } from './release';
import { launch, scratchDirectory } from './tools';

/** A real Prometheus that follows the release's ServiceMonitor and PrometheusRule, on loopback. */
export async function startPrometheus({ manifests, pods }: Release) {
  const scratch = scratchDirectory();
  const [monitor] = ofKind(manifests, 'ServiceMonitor')[0].spec.endpoints;
  const [rules] = ofKind(manifests, 'PrometheusRule');
  const scrape = {
    job_name: 'monitor',
    metrics_path: monitor.path,
    // The labels that discovery and the Prometheus operator would give.
    static_configs: pods.map((pod) => ({
      targets: [pod.addressOf(monitor.port)],
      labels: {
        __meta_kubernetes_pod_label_app_kubernetes_io_component: pod.app,
        namespace: NAMESPACE,
        endpoint: monitor.port,
      },
    })),
    relabel_configs: monitor.relabelings.map(({ sourceLabels, targetLabel, ...rest }) => ({
      source_labels: sourceLabels,
      target_label: targetLabel,
      ...rest,
    })),
  };
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [scratch.write('rules.json', JSON.stringify(rules.spec))],
    scrape_configs: [scrape],
  };
  const address = `127.0.0.1:${await freePort()}`;
  launch('prometheus', [
    `--config.file=${scratch.write('prometheus.json', JSON.stringify(config))}`,
    `--storage.tsdb.path=${scratch.path}/data`,
    `--web.listen-address=${address}`,
  ]);

  async function query(expr: string): Promise<{ labels: object; value: number }[]> {
    const url = `http://${address}/api/v1/query?${new URLSearchParams({ query: expr })}`;
    const { data, error } = await (await fetch(url)).json();
    if (error) throw new Error(`${expr}: ${error}`);
    return data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
  }

  /** Each alert rule's name, health and state, if it has been evaluated since `since`. */
  async function alertsAfter(since: number) {
    const { data } = await (await fetch(`http://${address}/api/v1/rules?type=alert`)).json();
    return data.groups
      .flatMap(({ rules }) => rules)
      .filter(({ lastEvaluation }) => Date.parse(lastEvaluation) > since)
      .map(({ name, health, state }) => [name, health, state]);
  }

  await until(async () => (await query('up == 1')).length === pods.length);
  return { query, alertsAfter };
}
