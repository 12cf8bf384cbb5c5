import { Container } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { path } from '../../api/request';
import { useChange, useSession } from '../../api/hooks';
import type { Endpoint } from '../../api/types';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { toast } from '../../ui/toast';
import { nameOf, useEndpoint } from '../endpoint';
import { KeyDialog } from '../key-dialog';
import { changesBetween, draftOf, settingsOf, type Draft } from './draft';
import { EndpointForm } from './endpoint-form';

const WIDTH = 720;

export function NewEndpointPage(): ReactNode {
  const { user, rules } = useSession();
  const [, navigate] = useLocation();
  const scope = user.admin ? rules.default_scope : 'user';
  const initial = { ...draftOf({ scope }), allEvents: !rules.require_event_types.includes(scope) };
  const create = useChange((send, draft: Draft) =>
    send('POST /v1/workspaces/{ws}/endpoints', { body: settingsOf(draft) }),
  );
  const created = create.data;
  return (
    <Container size={WIDTH} p={0}>
      <Page title="Add an endpoint" back={{ href: '/endpoints', label: 'Endpoints' }}>
        <EndpointForm isNew initial={initial} save={create} cancelHref="/endpoints" />
      </Page>
      {created && (
        <KeyDialog
          title="Your endpoint is ready"
          signingKey={created}
          onClose={() => navigate(path`/endpoints/${created.id}`, { replace: true })}
        />
      )}
    </Container>
  );
}

function Editor({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [, navigate] = useLocation();
  const [initial] = useState(() => draftOf(endpoint));
  const route = path`/endpoints/${endpoint.id}`;
  const update = useChange(async (send, draft: Draft) => {
    const body = changesBetween(initial, draft);
    if (Object.keys(body).length > 0) {
      await send('PATCH /v1/workspaces/{ws}/endpoints/{id}', { path: { id: endpoint.id }, body });
    }
    toast('The endpoint was saved.');
    navigate(route);
  });
  return (
    <Page title="Edit endpoint" back={{ href: route, label: nameOf(endpoint) }}>
      <EndpointForm initial={initial} save={update} cancelHref={route} />
    </Page>
  );
}

export function EditEndpointPage({ id }: { id: string }): ReactNode {
  return (
    <Container size={WIDTH} p={0}>
      <Loaded query={useEndpoint(id)}>
        {(endpoint) => <Editor key={id} endpoint={endpoint} />}
      </Loaded>
    </Container>
  );
}
