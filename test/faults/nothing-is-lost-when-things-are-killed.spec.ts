import { expectShortTrialToPass, SHORT_TRIAL_TIMEOUT_MS } from './short-trial';

it('on a three-node cluster, under load', () => expectShortTrialToPass(), SHORT_TRIAL_TIMEOUT_MS);
