import { ProfileBook } from '@hookjet/profiles';

const quick = {
  extends: 'standard',
  retry: { delays: ['500ms', '1s', '2s'], jitter: 0.2 },
  timeout: '3s',
  concurrency: 4,
  pause_after: { failures: 12, probe_interval: '1s' },
  headers: { 'x-delivery': '{delivery_id}', 'x-attempt': '{attempt}' },
  event_types: [
    { name: 'order.placed', description: 'Goes at once' },
    { name: 'order.paid', description: 'Goes at once' },
    { name: 'note.edited', description: 'Is collapsed', collapse_window: '2s' },
  ],
};

const book = new ProfileBook(
  new Map([
    ['quick', quick],
    // Its last delay is long enough for a consumer to be closed, and its timeout is the default.
    ['patient', { extends: 'quick', retry: { delays: ['1s', '5s', '150s'] }, timeout: '15s' }],
    [
      'strict',
      {
        extends: 'quick',
        retry: { repeat_last: true, give_up_after: '10s' },
        unanswered_backoff: '1500ms',
        disable_after: { failures: 25, counts: 'attempts', period: '0s' },
      },
    ],
  ]),
);

export const PROFILES = {
  quick: book.get('quick'),
  patient: book.get('patient'),
  strict: book.get('strict'),
};
