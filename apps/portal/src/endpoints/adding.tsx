import type { ReactNode } from 'react';
import { explainRefusal } from '../api/api-error';
import type { Session } from '../api/types';
import { Notice } from '../ui/notice';
import { count } from '../ui/wording';

export function WhyNoAdding({ adding: { refusal, limit } }: Pick<Session, 'adding'>): ReactNode {
  if (!refusal) return null;
  const text =
    refusal === 'ENDPOINT_LIMIT_REACHED'
      ? `This workspace has reached its limit of ${count(limit, 'endpoint')}. One has to be deleted first.`
      : explainRefusal(refusal);
  return <Notice tone="idle" title="You cannot add an endpoint" text={text} />;
}
