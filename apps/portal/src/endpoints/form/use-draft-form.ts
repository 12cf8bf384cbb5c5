import { useForm } from '@mantine/form';
import { useEffect, useRef, useState, type RefObject } from 'react';
import type { ApiError } from '../../api/api-error';
import { useCatalog } from '../../api/catalog';
import { useRules } from '../../api/hooks';
import { useWarningOnLeaving } from '../../ui/leaving';
import { checkDraft } from './checks';
import { changesBetween, type Draft, type DraftForm } from './draft';
import { placeFaults } from './faults';
import { dropEdits, keepEdits, type Resumed, resumeEdits } from './unsaved';

export interface DraftState {
  readonly form: DraftForm;
  readonly saved: Draft;
  /** It opened with edits that the reader had left behind. */
  readonly resumed: Resumed | undefined;
  readonly element: RefObject<HTMLFormElement | null>;
  /** For when what the form holds now has been saved. */
  readonly markSaved: () => void;
  readonly focusFault: () => void;
  /** False if the refusal is not about fields of the form. */
  readonly showFaults: (error: ApiError) => boolean;
}

/** `saved` is what the form started from. */
export function useDraftForm(saved: Draft, endpointId?: string): DraftState {
  const rules = useRules();
  const catalog = useCatalog(endpointId).data ?? [];
  const [resumed] = useState(() => resumeEdits(endpointId, saved));
  const form = useForm<Draft>({
    initialValues: resumed?.draft ?? saved,
    validate: (draft) => checkDraft(draft, { saved, rules, catalog }),
  });

  const { values } = form;
  const hasEdits = Object.keys(changesBetween(saved, values)).length > 0;
  useWarningOnLeaving(hasEdits);
  useEffect(() => (hasEdits ? keepEdits(endpointId, saved, values) : dropEdits(endpointId)));
  const markSaved = (): void => dropEdits(endpointId, values);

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
  return { form, saved, resumed, markSaved, element, focusFault, showFaults };
}
