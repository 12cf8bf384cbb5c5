const QUERIES = [
  () => '/endpoints?limit=250',
  (endpoint) => `/endpoints/${endpoint}`,
  () => '/deliveries?limit=250',
  (endpoint) => `/deliveries?limit=250&endpoint_id=${endpoint}`,
  () => '/deliveries?limit=250&state=dead',
  () => '/deliveries/stats',
  () => '/events?limit=250',
  () => '/audit-log?limit=250',
];

/** Step `n` of an endless round: each query, a change to an endpoint, then one created and deleted. */
export async function callInTurn(call, { workspace, endpoints, origin }, n) {
  const base = `/v1/workspaces/${workspace}`;
  const steps = QUERIES.length + 2;
  const step = n % steps;
  const endpoint = `ep_${Math.floor(n / steps) % endpoints}`;
  if (step < QUERIES.length) return call('GET', base + QUERIES[step](endpoint));
  if (step === QUERIES.length)
    return call('PATCH', `${base}/endpoints/${endpoint}`, { headers: { 'x-step': String(n) } });

  const url = `${origin}/${workspace}/${endpoints + n}`;
  const { status, body } = await call('POST', `${base}/endpoints`, { url });
  if (status === 201) return call('DELETE', `${base}/endpoints/${JSON.parse(body).id}`);
}
