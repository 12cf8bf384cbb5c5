// A bad network between a page and the API. The request always arrives; its answer may not.
import type { Page, Route } from 'playwright-core';

/** A method and the end of a path, such as `POST /rotate-secret`. */
type Call = `${string} /${string}`;

async function intercept(page: Page, call: Call, handle: (route: Route) => Promise<void>) {
  const [method, ending] = call.split(' ');
  await page.route(
    ({ pathname }) => pathname.endsWith(ending),
    // The page may have closed, or given up on the request.
    (route) =>
      route.request().method() === method ? handle(route).catch(() => {}) : route.fallback(),
  );
}

export interface Delay {
  /** Settles when the API has answered such a request. */
  answered: Promise<void>;
  release(): void;
}

/** Keeps the answers from the page until they are released. */
export async function delayAnswers(page: Page, call: Call): Promise<Delay> {
  let [release, onAnswer] = [() => {}, () => {}];
  const released = new Promise<void>((resolve) => (release = resolve));
  const answered = new Promise<void>((resolve) => (onAnswer = resolve));
  await intercept(page, call, async (route) => {
    const response = await route.fetch();
    onAnswer();
    await released;
    await route.fulfill({ response });
  });
  return { answered, release };
}

/** Cuts the connection in place of the next so many answers, or of all until it is mended. */
export async function loseAnswers(
  page: Page,
  call: Call,
  times = Infinity,
): Promise<{ mend(): void }> {
  await intercept(page, call, async (route) => {
    if (times-- <= 0) return route.fallback();
    await route.fetch();
    await route.abort('connectionreset');
  });
  return { mend: () => void (times = 0) };
}
