import type { Route } from '@hookjet/api-types';
import type { FormErrors, UseFormReturnType } from '@mantine/form';
import { useEffect, useState, type ComponentProps, type ReactNode } from 'react';
import { ApiError } from '../../api/api-error';
import { request } from '../../api/request';
import { Confirm } from '../../ui/dialog';
import { toastError } from '../../ui/toast';
import { sentence } from '../../ui/wording';

/** For `onRefused`: puts the API's faults beside their fields, if each of them has one. */
export function faultsBeside<Values extends object>(
  form: UseFormReturnType<Values>,
): (error: ApiError) => boolean {
  return ({ faults }) => {
    const errors = faults.map(({ location, message }): [string, string] => [
      location.replace(/[.[].*/, ''),
      sentence(message),
    ]);
    const isPlaced = errors.length > 0 && errors.every(([field]) => field in form.getValues());
    if (isPlaced) form.setErrors(Object.fromEntries(errors));
    return isPlaced;
  };
}

/** Only the fields that the reader has changed, so that a colleague's changes to the others stay. */
export function edited<Values extends object, Body extends object>(
  form: UseFormReturnType<Values>,
  body: Body,
): Partial<Body> {
  const changed = Object.entries(body).filter(([field]) => form.isDirty(field));
  return Object.fromEntries(changed) as Partial<Body>;
}

export const required =
  (message: string) =>
  (value: string): string | null =>
    value.trim() ? null : message;

/** Of an id that goes in a request's path. */
export function faultInId(typed: string): string | null {
  const id = typed.trim();
  if (!id) return 'Enter an ID';
  if (/^\.\.?$/.test(id)) return 'Must be more than dots';
  return /^\S{1,128}$/u.test(id) ? null : 'Must have up to 128 characters, and no spaces';
}

/** A `PUT` also changes what exists, so a form that creates must look first. */
export async function errorsIfTaken(
  route: Route,
  path: Readonly<Record<string, string>>,
  errors: FormErrors,
): Promise<FormErrors | undefined> {
  try {
    await request(route, { path });
    return errors;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}

interface Props<Values> extends ComponentProps<typeof Confirm> {
  readonly form: UseFormReturnType<Values>;
  /** What only the API can say of the fields. */
  readonly check?: () => Promise<FormErrors | undefined>;
}

/** A `Confirm` that is confirmed only once its fields are sound, and else leads to the first fault. */
export function FormDialog<Values>({
  form,
  check,
  onConfirm,
  ...dialog
}: Props<Values>): ReactNode {
  const { isUnderWay, isInDoubt } = dialog.change;
  const [isChecking, setChecking] = useState(false);
  const [tries, setTries] = useState(0);
  useEffect(() => {
    if (isUnderWay || isChecking) return;
    document.querySelector<HTMLElement>('[aria-modal] [aria-invalid=true]')?.focus();
  }, [tries, isUnderWay, isChecking]);
  const confirm = (): void => {
    setTries(tries + 1);
    // What is in doubt goes again as it was, and may itself have taken the id.
    if (isInDoubt) return onConfirm();
    if (isChecking || form.validate().hasErrors) return;
    if (!check) return onConfirm();
    setChecking(true);
    check()
      .then((errors) => (errors ? form.setErrors(errors) : onConfirm()))
      .catch(toastError)
      .finally(() => setChecking(false));
  };
  return <Confirm {...dialog} isWaiting={isChecking || dialog.isWaiting} onConfirm={confirm} />;
}
