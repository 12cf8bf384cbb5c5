// Validates the custom resource on standard input against its project's published schema.
// A program of its own, because Jest cannot load these ES modules.
import { json } from 'node:stream/consumers';

const packages = {
  'keda.sh': 'keda',
  'monitoring.coreos.com': 'prometheus-operator',
  'postgresql.cnpg.io': 'cloudnative-pg',
};

const resource = await json(process.stdin);
const { apiVersion, kind } = resource;
const [group] = apiVersion.split('/');
const models = await import(`@kubernetes-models/${packages[group]}/${apiVersion}/${kind}`);
new models[kind](resource).validate();
console.log(`${kind} is valid`);
