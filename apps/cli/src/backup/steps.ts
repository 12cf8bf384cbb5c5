import { type Link, linkTo } from '@hookjet/broker';
import type { Settings } from '@hookjet/settings';
import { Failure } from '../failure';

/** Says which step an error stopped. */
export async function during<Result>(step: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Failure) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Failure(`${step} failed: ${message || code}`);
  }
}

export async function onNats<Result>(
  settings: Settings,
  work: (link: Link) => Promise<Result>,
): Promise<Result> {
  const link = await during('Connecting to NATS (HOOKJET_NATS_URL)', linkTo(settings));
  return work(link).finally(() => link.connection.close());
}
