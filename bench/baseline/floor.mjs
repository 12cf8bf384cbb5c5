// The floor's process: a bare loop that signs and sends, with no queue and no log.
import { randomUUID } from 'node:crypto';
import { serve } from '../rig/children.mjs';
import { Traffic } from '../rig/traffic.mjs';
import { prepare, send, signedHeaders } from './sender.mjs';

const IN_FLIGHT = 128;

let endpoints;

serve({
  start(customers) {
    endpoints = new Map(customers.map(({ id, endpoints: own }) => [id, own.map(prepare)]));
  },

  async send(fields) {
    const traffic = Object.assign(Object.create(Traffic.prototype), fields);
    let next = 0;
    const lane = async () => {
      while (next < traffic.events) {
        const n = next++;
        const { workspace, type } = traffic.fieldsOf(n);
        const id = randomUUID();
        const body = Buffer.from(
          `{"id":"${id}","type":"${type}","timestamp":"${new Date().toISOString()}","data":${traffic.dataOf(n)}}`,
        );
        for (const endpoint of endpoints.get(workspace)) {
          if (endpoint.event_types.includes(type))
            await send(endpoint, signedHeaders(endpoint, id, body), body);
        }
      }
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
  },
});
