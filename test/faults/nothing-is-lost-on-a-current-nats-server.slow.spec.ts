import { expectShortTrialToPass, SHORT_TRIAL_TIMEOUT_MS } from './short-trial';

it('when things are killed', () => expectShortTrialToPass('current'), SHORT_TRIAL_TIMEOUT_MS);
