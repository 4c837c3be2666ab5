const { holds } = require('./work');

let order = 0;

test('on_equal', () => expect(holds('equal')).toBe(true));
test('on_raise', () => { if (!holds('raise')) throw 'no'; });
test('on_promise', () => expect(Promise.resolve(holds('promise'))).resolves.toBe(true));
test('on_callback', (done) => { setTimeout(() => done(holds('callback') ? null : new Error('no')), 1); });
test('on_counted', () => { expect.assertions(1); if (holds('counted')) expect(1).toBe(1); });
test('on_snapshot', () => expect(holds('snapshot')).toMatchInlineSnapshot(`true`));
test('on_first', () => expect((order = 1) && holds('first')).toBeTruthy());
test('on_second', () => expect(order === 1 && holds('second')).toBeTruthy());
test.failing('on_inverted', () => expect(holds('inverted')).toBe(false));
test.concurrent('on_concurrent', async () => expect(holds('concurrent')).toBe(true));
test.each([1, 2, 3])('on_each %d', (row) => expect(holds('each', row)).toBe(true));

test('on_timers', () => {
  const spy = jest.fn();
  jest.useFakeTimers();
  setTimeout(spy, holds('timers') ? 1 : 9000);
  jest.advanceTimersByTime(5000);
  jest.useRealTimers();
  expect(spy).toHaveBeenCalled();
});

describe('starting', () => {
  beforeAll(() => expect(holds('before')).toBe(true));
  it('on_before', () => {});
});

describe('ending', () => {
  afterEach(() => expect(holds('after')).toBe(true));
  describe('inside', () => { it('on_after', () => {}); });
});
