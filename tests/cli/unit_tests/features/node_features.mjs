import assert from 'node:assert/strict';
import test, { afterEach, before, beforeEach, describe, it, mock } from 'node:test';
import { holds } from './work.js';

let order = 0;

test('on_equal', () => assert.equal(holds('equal'), true));
test('on_raise', () => { if (!holds('raise')) throw 'no'; });
test('on_promise', async () => assert.ok(await Promise.resolve(holds('promise'))));
test('on_callback', (t, done) => setTimeout(() => done(holds('callback') ? null : new Error('no')), 1));
test('on_rejects', () => assert.rejects(async () => assert.ok(!holds('rejects'))));
test('on_uncaught', () => new Promise((end) => setTimeout(() => end(assert.ok(holds('uncaught'))))));
test('on_first', () => assert.ok((order = 1) && holds('first')));
test('on_second', () => assert.ok(order === 1 && holds('second')));
test(function on_unnamed() { assert.ok(holds('unnamed')); });
for (const row of [1, 2]) test('on_namesake', () => assert.ok(holds('namesake', row)));

test('on_mock', () => {
  const spy = mock.fn();
  if (holds('mock')) spy();
  assert.equal(spy.mock.callCount(), 1);
});

describe('starting', () => {
  let value;
  before(() => { value = holds('before'); });
  beforeEach(() => assert.ok(value));
  it('on_before', () => {});
});

describe('ending', () => {
  afterEach(() => assert.ok(holds('after')));
  describe('inside', () => it('on_after', () => {}));
});
