import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { Page } from '../../ui/page';
import { Subtabs } from '../parts/subtabs';
import { useOperator } from '../session/session';
import { OperatorKeys } from './operator-keys';
import { ProducerKeys } from './producer-keys';

const KINDS = [
  {
    href: '/keys/operator',
    label: 'Operator keys',
    reads: 'GET /v1/operator-keys',
    List: OperatorKeys,
  },
  {
    href: '/keys/producer',
    label: 'Producer keys',
    reads: 'GET /v1/producer-keys',
    List: ProducerKeys,
  },
] as const;

export function KeysPage({ kind }: { kind?: string }): ReactNode {
  const { may } = useOperator();
  const kinds = KINDS.filter(({ reads }) => may(reads));
  const shown = kinds.find(({ href }) => href === `/keys/${kind}`);
  if (!shown) return <Redirect to={kinds[0]?.href ?? '/'} replace />;
  return (
    <Page
      title="Keys"
      hint="For your own people and services. Customers’ keys are in their workspaces."
    >
      {kinds.length > 1 && <Subtabs label="Kinds of key" tabs={kinds} />}
      <shown.List />
    </Page>
  );
}
