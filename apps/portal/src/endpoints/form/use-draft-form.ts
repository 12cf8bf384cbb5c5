import { useForm } from '@mantine/form';
import { useEffect, useRef, useState, type RefObject } from 'react';
import type { ApiError } from '../../api/api-error';
import { useCatalog } from '../../api/catalog';
import { useRules } from '../../api/hooks';
import { checkDraft } from './checks';
import type { Draft, DraftForm } from './draft';
import { placeFaults } from './faults';
import { withKeptEdits } from './unsaved';

export interface DraftState {
  readonly form: DraftForm;
  readonly saved: Draft;
  /** It opened with edits that the reader had left behind. */
  readonly isResumed: boolean;
  readonly element: RefObject<HTMLFormElement | null>;
  readonly focusFault: () => void;
  /** False if the refusal is not about fields of the form. */
  readonly showFaults: (error: ApiError) => boolean;
}

/** `saved` is what the form started from. */
export function useDraftForm(saved: Draft, endpointId?: string): DraftState {
  const rules = useRules();
  const catalog = (useCatalog(endpointId).data ?? []).map(({ name }) => name);
  const [resumed] = useState(() => withKeptEdits(endpointId, saved));
  const form = useForm<Draft>({
    initialValues: resumed ?? saved,
    validate: (draft) => checkDraft(draft, { saved, rules, catalog }),
  });

  const [refusals, setRefusals] = useState(0);
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [refusals]);
  const focusFault = (): void => setRefusals((count) => count + 1);
  const showFaults = ({ faults }: ApiError): boolean => {
    const errors = placeFaults(faults, form.getValues());
    if (!errors) return false;
    form.setErrors(errors);
    focusFault();
    return true;
  };
  return { form, saved, isResumed: resumed !== undefined, element, focusFault, showFaults };
}
