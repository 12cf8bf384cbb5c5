import Sequencer from '@jest/test-sequencer';

const LONGEST = 'nothing-is-lost-when-things-are-killed.spec.ts';

/** With no timings cached, Jest starts small files last, and the fault test would end the run alone. */
export default class LongestFirst extends Sequencer {
  sort(tests) {
    const rank = ({ path }) => (path.endsWith(LONGEST) ? 0 : 1);
    return super.sort(tests).sort((a, b) => rank(a) - rank(b));
  }
}
