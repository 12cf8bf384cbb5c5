import { expectShortTrialToPass, SHORT_TRIAL_TIMEOUT_MS } from './faults/short-trial';

it('on a three-node cluster, under load', () => expectShortTrialToPass(), SHORT_TRIAL_TIMEOUT_MS);
