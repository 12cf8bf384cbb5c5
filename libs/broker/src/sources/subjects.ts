import type { Namespace } from '../namespace';

const WORD = /^(\*|[^\s\p{Cc}.*>]+)$/u;

/** Whether a message could have a subject that both take. */
export function overlap(one: string, other: string): boolean {
  const [words, others] = [one.split('.'), other.split('.')];
  for (const [index, word] of words.entries()) {
    const pair = [word, others[index]];
    if (pair.includes(undefined)) return false;
    if (pair.includes('>')) return true;
    if (word !== pair[1] && !pair.includes('*')) return false;
  }
  return words.length === others.length;
}

/** Whether `wide` takes every subject that `narrow` does. */
export function covers(wide: string, narrow: string): boolean {
  const [words, others] = [wide.split('.'), narrow.split('.')];
  for (const [index, word] of words.entries()) {
    const other = others[index];
    if (other !== undefined && word === '>') return true;
    if (other === undefined || other === '>' || (word !== '*' && word !== other)) return false;
  }
  return words.length === others.length;
}

export function faultOfSubject(subject: string): string | undefined {
  const words = subject.split('.');
  if (words.at(-1) === '>') words.pop();
  if (words.every((word) => WORD.test(word))) return undefined;
  return 'must be words between dots, with no spaces; "*" stands for one word, and a last ">" for the rest';
}

/** A stream answers every request on its subjects, and would keep a copy of each. */
export function faultOfCapturing(namespace: Namespace, subject: string): string | undefined {
  const [first = '', second] = subject.split('.');
  if (/^([*>$]|_INBOX|_R_$)/.test(first))
    return 'must begin with a word of your own, since the stream would capture the subjects of NATS itself';
  if (first !== namespace.name || second === 'sources') return undefined;
  return `is among Hookjet's own; of those, only ${namespace.sourceSubjects} is free for sources`;
}
