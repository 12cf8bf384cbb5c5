import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import { ROOT, run } from './tools';

export const CHART = 'deploy/helm/hookjet';
export const NAMESPACE = 'webhooks';

export type Manifest = ReturnType<typeof parse>;

export const readText = (path: string) => readFileSync(resolve(ROOT, path), 'utf8');
export const readYaml = (path: string): Manifest => parse(readText(path));

export const everythingOn = readYaml('deploy/checks/everything-on.yaml');

export function render(values: object = {}): Manifest[] {
  const args = ['template', 'hookjet', CHART, '--namespace', NAMESPACE, '--values', '-'];
  const documents = parseAllDocuments(run('helm', args, { input: JSON.stringify(values) }));
  return documents.map((document) => document.toJS()).filter(Boolean);
}

export const ofKind = (manifests: Manifest[], ...kinds: string[]) =>
  manifests.filter(({ kind }) => kinds.includes(kind));

/** The Pod that each Deployment and Job would make. */
export const podsOf = (manifests: Manifest[]): Manifest[] =>
  ofKind(manifests, 'Deployment', 'Job').map(({ metadata, spec: { template } }) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...template.metadata, name: metadata.name, namespace: metadata.namespace },
    spec: template.spec,
  }));
