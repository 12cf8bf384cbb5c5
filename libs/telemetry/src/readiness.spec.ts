import { Readiness } from './readiness';

describe('readiness', () => {
  it('names the checks that fail, throw or hang', async () => {
    const readiness = new Readiness();
    readiness.register('fine', () => true);
    readiness.register('failing', async () => false);
    readiness.register('throwing', () => Promise.reject(new Error('away')));
    readiness.register('hanging', () => new Promise(() => undefined));
    readiness.enter('running');
    expect(await readiness.missing()).toEqual(['failing', 'throwing', 'hanging']);
  });

  it('holds only between start-up and a stop', async () => {
    const readiness = new Readiness();
    expect(await readiness.missing()).toEqual(['starting']);
    readiness.enter('running');
    expect(await readiness.missing()).toEqual([]);
    readiness.enter('stopping');
    expect(await readiness.missing()).toEqual(['stopping']);
  });
});
