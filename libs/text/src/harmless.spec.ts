import { harmless, harmlessLines } from './harmless';

describe('text for a terminal', () => {
  it('loses its power to move, colour or reorder', () => {
    expect(harmless('a\x1b[2J\x9b\r\n\u202eb')).toBe('a\\u001b[2J\\u009b\\u000d\\u000a\\u202eb');
  });

  it('keeps other languages and emoji', () => {
    expect(harmless('bücher 本 👩‍💻')).toBe('bücher 本 👩‍💻');
  });

  it('is still the same JSON', () => {
    const value = { text: '\x7f\x9b\u2028\u202e\n' };
    const printed = harmlessLines(JSON.stringify(value, null, 2));
    expect(printed).toMatch(/^[ -~\n]+$/);
    expect(JSON.parse(printed)).toEqual(value);
  });
});
