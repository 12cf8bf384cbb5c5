import type { ReactNode } from 'react';
import { useCatalog } from '../api/catalog';
import { useRules } from '../api/hooks';
import { useReader } from '../api/surroundings';
import type { Endpoint } from '../api/types';
import { leftOutBy, namesOf } from '../catalog/coverage';
import { Facts, Mono } from '../ui/values';
import { Panel } from '../ui/panel';
import { describeRate } from './rate';

export function SettingsPanel({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { userId } = useReader();
  const rules = useRules();
  const { event_types: types, filter, oauth, tls } = endpoint;
  const leftOut = leftOutBy(types, useCatalog(endpoint.id).data ?? []);
  const headers = Object.keys(endpoint.headers ?? {}).join(', ');
  const rateLimit = endpoint.rate_limit ?? rules.rate_limit;
  const owner = endpoint.user_id === userId ? 'you' : endpoint.user_id;
  return (
    <Panel title="Settings">
      <Facts
        of={{
          URL: <Mono>{endpoint.url}</Mono>,
          Events: types.length > 0 ? <Mono>{types.join(', ')}</Mono> : 'All',
          'Left out': leftOut.length > 0 && `${namesOf(leftOut)}, which must be chosen by name`,
          Filter: filter && <Mono>{filter}</Mono>,
          Scope: endpoint.scope === 'workspace' ? 'The whole workspace' : `Events for ${owner}`,
          Order: endpoint.ordered && 'One at a time, oldest first',
          'Rate limit': rateLimit && describeRate(rateLimit),
          Headers: headers && <Mono>{headers}</Mono>,
          OAuth: oauth && <Mono>{oauth.token_url}</Mono>,
          TLS: [tls?.cert && 'Client certificate', tls?.ca && 'Private authority']
            .filter(Boolean)
            .join(' · '),
          ID: <Mono>{endpoint.id}</Mono>,
        }}
      />
    </Panel>
  );
}
