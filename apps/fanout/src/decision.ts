import type { AcceptedEvent, Decision } from '@hookjet/records';

export type Verdict = Pick<Decision, 'outcome' | 'collapsedInto' | 'reason' | 'filtered'>;

export function decide({ head, recipients }: AcceptedEvent, verdict: Verdict): Decision {
  return {
    workspace: head.workspace,
    acceptance: head.acceptance,
    id: head.id,
    type: head.type,
    occurredAt: head.occurredAt,
    reference: head.reference,
    recipients: recipients.length > 0 ? recipients.map(({ userId }) => userId) : undefined,
    outcome: verdict.outcome,
    collapsedInto: verdict.collapsedInto,
    reason: verdict.reason,
    filtered: verdict.filtered,
  };
}
