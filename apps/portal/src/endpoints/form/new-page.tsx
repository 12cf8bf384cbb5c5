import { Container } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../../api/change';
import { useRules, useSession } from '../../api/hooks';
import { path } from '../../api/request';
import type { Scope } from '../../api/types';
import { Page } from '../../ui/page';
import { WhyNoAdding } from '../adding';
import { useNewKeys } from '../signing/new-key';
import { draftOf, settingsOf } from './draft';
import { EndpointForm, FORM_WIDTH } from './endpoint-form';
import { useDraftForm } from './use-draft-form';

function Creator({ scope }: { scope: Scope }): ReactNode {
  const rules = useRules();
  const keys = useNewKeys();
  const [, navigate] = useLocation();
  const allEvents = !rules.require_event_types.includes(scope);
  const draft = useDraftForm({ ...draftOf({ scope }), allEvents });
  const create = useChange('POST /v1/workspaces/{ws}/endpoints', {
    subject: 'The endpoint',
    verb: 'created',
    announce: (created) => keys.show('Your endpoint is ready', created, created),
    recheck: async (created) => {
      const standing = await keys.standingOf(created, created);
      if (standing === 'gone') return undefined;
      return standing === 'current' ? created : { ...created, secret: undefined, public_key: null };
    },
    onMade: draft.markSaved,
    onDone: ({ id }) => navigate(path`/endpoints/${id}`, { replace: true }),
    onRefused: draft.showFaults,
  });
  return (
    <EndpointForm
      draft={draft}
      save={create}
      onSave={(values) => create.submit(settingsOf(values))}
    />
  );
}

export function NewEndpointPage(): ReactNode {
  // As it was when the page opened, so that the form is not taken from under the reader.
  const [adding] = useState(useSession().adding);
  const [scope] = adding.scopes;
  return (
    <Container size={FORM_WIDTH} p={0}>
      <Page title="Add an endpoint" back={{ href: '/endpoints', label: 'Endpoints' }}>
        {scope ? <Creator scope={scope} /> : <WhyNoAdding adding={adding} />}
      </Page>
    </Container>
  );
}
