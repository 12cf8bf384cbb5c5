import { Container } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { explainRefusal } from '../../api/api-error';
import { useChange } from '../../api/change';
import type { Versioned } from '../../api/hooks';
import { path } from '../../api/request';
import type { Endpoint } from '../../api/types';
import { useAddress } from '../../ui/address';
import { Notice } from '../../ui/notice';
import { Page } from '../../ui/page';
import { nameOf, WithEndpoint } from '../endpoint';
import { changesBetween, type Draft, draftOf } from './draft';
import { EndpointForm, FORM_WIDTH } from './endpoint-form';
import { describeChanges, rebase } from './rebase';
import { useDraftForm } from './use-draft-form';

const UNSEEN =
  'They changed the secret, the status or a hidden value. If you typed that value too, saving replaces theirs.';

/** `theirs` is what they changed, once that is known. */
function Conflict({ theirs }: { theirs?: readonly string[] }): ReactNode {
  const text = theirs
    ? 'Yours were not saved. The form now has their changes and yours: check it, and save again.'
    : 'Yours were not saved. Reading what they changed…';
  return (
    <Notice
      role="alert"
      takesFocus
      tone="warn"
      title="Someone else made changes while you were editing"
      text={text}
      lines={theirs?.length === 0 ? [UNSEEN] : theirs}
    />
  );
}

function Editor({ latest }: { latest: Versioned<Endpoint> }): ReactNode {
  const [, navigate] = useLocation();
  const { at } = useAddress();
  const [base, setBase] = useState(latest);
  const [conflict, setConflict] = useState<{ theirs?: readonly string[] }>();
  const draft = useDraftForm(draftOf(base), base.id);
  const leave = (): void => navigate(at(path`/endpoints/${base.id}`));
  const update = useChange('PATCH /v1/workspaces/{ws}/endpoints/{id}', {
    path: { id: base.id },
    version: base.version,
    subject: 'The endpoint',
    verb: 'saved',
    onMade: draft.markSaved,
    onDone: leave,
    onRefused: (error) => {
      if (error.status !== 412) return draft.showFaults(error);
      setConflict({});
      return true;
    },
  });

  // Every refusal has the page read again, which brings their version.
  useEffect(() => {
    if (!conflict || conflict.theirs || latest.version === base.version) return;
    const [before, mine, theirs] = [draftOf(base), draft.form.getValues(), draftOf(latest)];
    draft.form.setValues(rebase(before, mine, theirs));
    setBase(latest);
    setConflict({ theirs: describeChanges(before, mine, theirs) });
  }, [conflict, latest, base, draft.form]);

  const save = (values: Draft): void => {
    const changes = changesBetween(draftOf(base), values);
    setConflict(undefined);
    if (Object.keys(changes).length > 0) update.submit(changes);
    else leave();
  };
  return (
    <EndpointForm draft={draft} endpointId={base.id} save={update} onSave={save}>
      {conflict && <Conflict {...conflict} />}
    </EndpointForm>
  );
}

function Content({
  endpoint,
  refusal,
}: {
  endpoint: Versioned<Endpoint>;
  refusal: string | null;
}): ReactNode {
  // As it was when the page opened, so that the form is not taken from under the reader.
  const [firstRefusal] = useState(refusal);
  const { at } = useAddress();
  return (
    <Page
      title="Edit endpoint"
      back={{ href: at(path`/endpoints/${endpoint.id}`), label: nameOf(endpoint) }}
    >
      {firstRefusal ? (
        <Notice
          tone="idle"
          title="You cannot edit this endpoint"
          text={explainRefusal(firstRefusal)}
        />
      ) : (
        <Editor latest={endpoint} />
      )}
    </Page>
  );
}

export function EditEndpointPage({ id }: { id: string }): ReactNode {
  return (
    <Container size={FORM_WIDTH} p={0}>
      <WithEndpoint id={id} own="form">
        {(endpoint, offer) => <Content endpoint={endpoint} refusal={offer.edit_refusal} />}
      </WithEndpoint>
    </Container>
  );
}
