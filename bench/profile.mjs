// Shares out the busy time of V8 profiles among the parts of Hookjet.
import { readFileSync } from 'node:fs';
import { Command } from 'commander';

const PARTS = {
  'NATS client and broker library': /node_modules\/nats\/|libs\/broker\//,
  'Sending, with the guard': /libs\/(egress|sender)\//,
  'Ingest: Fastify, keys, parsing, rendering':
    /node_modules\/(fastify|find-my-way|raw-body)\/|api\/src\/ingest\/|libs\/(payload|secrets|profiles)\//,
  'Encoding and decoding records': /libs\/records\//,
  'Writing the log to Postgres':
    /worker\/src\/projection\/|libs\/delivery-log\/|node_modules\/pg[-/]/,
  'Fan-out and delivery logic':
    /apps\/(fanout|delivery)\/|libs\/(routing|shares|directory|policy)\//,
  Signing: /libs\/signing\//,
};

const command = new Command('node bench/profile.mjs')
  .argument('<files...>', 'profiles that --cpu-prof wrote, which are added up')
  .option('--last <seconds>', 'how much of their ends to read, to leave out the start', Number, 15)
  .parse();

/** Node's own functions count towards their caller. */
function partOf(node, parents) {
  if (!node) return "Node's HTTP server, event loop and V8";
  const { functionName, url } = node.callFrame;
  if (functionName === '(garbage collector)') return 'Garbage collection';
  if (url === '' || url.startsWith('node:')) return partOf(parents.get(node.id), parents);
  return Object.keys(PARTS).find((part) => PARTS[part].test(url)) ?? 'The rest';
}

const spent = new Map();
for (const file of command.args) {
  const { nodes, samples, timeDeltas, startTime, endTime } = JSON.parse(readFileSync(file, 'utf8'));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((id) => [id, node])));
  let time = startTime;
  for (const [index, id] of samples.entries()) {
    time += timeDeltas[index];
    const node = byId.get(id);
    if (endTime - time > command.opts().last * 1e6) continue;
    if (node.callFrame.functionName === '(idle)') continue;
    const part = partOf(node, parents);
    spent.set(part, (spent.get(part) ?? 0) + timeDeltas[index]);
  }
}
const busy = [...spent.values()].reduce((sum, each) => sum + each, 0);
for (const [part, each] of [...spent].sort(([, a], [, b]) => b - a)) {
  console.log(`${((100 * each) / busy).toFixed(0).padStart(3)}%  ${part}`);
}
console.log(`Busy for ${(busy / 1e6).toFixed(1)} s`);
