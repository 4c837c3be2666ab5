// The course's own Jest environment, which also reports each test as Jest runs it.

'use strict';

const { Console } = require('console');
const { Writable } = require('stream');
const { failure, frames, ownFrames } = require('./failures.cjs');
const { session } = require('./jest-main.cjs');
const { guard, imports, lackAt, plainName } = require('./session.cjs');
const { now } = require('./watchdog.cjs');

const LONGEST_PRINTED = 4000;
const { send } = session;

class FileRun {
  constructor(file, global) {
    Object.assign(this, { file, global, ids: new Map(), printed: '', size: 0 });
  }

  setup({ runtimeGlobals }, state) {
    const { global, file } = this;
    const write = (text, _, done) => {
      this.size += text.length;
      if (this.size > session.output) session.stop({ kind: 'flooded' });
      if (this.printed.length < LONGEST_PRINTED) this.printed += text;
      done();
    };
    global.console = new Console(new Writable({ write }));
    global.$fairmark = imports;
    global.process.exit = () => session.stop({ kind: 'exited', frames: ownFrames(new Error(), file) });
    // Jest gives up the whole file if the body of one `describe` throws.
    for (const holder of [global, runtimeGlobals].filter(Boolean)) {
      const { describe } = holder;
      const guarded = (name, body) =>
        describe(name, (...values) => {
          try {
            return body(...values);
          } catch (error) {
            send({ broken: { scope: this.idOf(state.currentDescribeBlock), failure: failure(error, file) } });
          }
        });
      holder.describe = Object.assign(guarded, describe);
    }
    const { matchers } = global[Symbol.for('$$jest-matchers-object')] ?? { matchers: {} };
    const { expect } = global;
    const matcherChanged = guard({ expect: matchers });
    this.patched = () => (global.expect === expect ? matcherChanged() : { kind: 'patched', name: 'expect' });
  }

  idOf({ name, parent }) {
    return parent ? `${this.idOf(parent)}::${plainName(name)}` : this.file;
  }

  run_start(_, { rootDescribeBlock }) {
    const timesSeen = new Map();
    // Skips what is not wanted, and says whether anything is left.
    const pick = (node) => {
      node.concurrent = false;
      if (!node.children) {
        const id = this.idOf(node);
        timesSeen.set(id, (timesSeen.get(id) ?? 0) + 1);
        const numbered = timesSeen.get(id) > 1 ? `${id} #${timesSeen.get(id)}` : id;
        if (session.isWanted(numbered)) this.ids.set(node, numbered);
      }
      const isWanted = node.children ? node.children.filter(pick).length > 0 : this.ids.has(node);
      if (!isWanted) node.mode = 'skip';
      return isWanted;
    };
    pick(rootDescribeBlock);
    session.hasRun = this.file;
    send({ reached: 'loaded' });
    session.allowTest();
  }

  test_start({ test }) {
    if (!this.ids.has(test)) return;
    const own = frames(test.asyncError).filter((frame) => frame.file === this.file);
    const place = own.pop() ?? { file: this.file, line: 0 };
    Object.assign(this, { place, printed: '', size: 0, started: now()[0] });
    send({ start: { id: this.ids.get(test), ...place } });
    session.allowTest();
  }

  test_skip({ test }) {
    this.end(test, { kind: 'skipped' });
  }

  test_todo({ test }) {
    this.end(test, { kind: 'skipped' });
  }

  test_done({ test }) {
    if (this.ids.has(test)) this.end(test, lackAt(this.place) || (test.errors.length > 0 ? this.failure(test.errors[0]) : this.patched()));
  }

  end(test, reason) {
    if (!this.ids.delete(test)) return;
    send({ end: { failure: reason, printed: this.printed, seconds: now()[0] - this.started } });
    session.allowTest();
  }

  hook_failure({ hook, error }) {
    if (hook.type === 'afterAll') send({ broken: { scope: this.idOf(hook.parent), failure: this.failure(error) } });
  }

  // An error that came while no test was running.
  error({ error }, { currentlyRunningTest }) {
    if (!currentlyRunningTest) send({ broken: { scope: this.file, failure: this.failure(error) } });
  }

  teardown() {
    session.allowLoading();
  }

  // Jest pairs an error that has no stack of its own with one that shows where the test is.
  failure(pair) {
    const error = Array.isArray(pair) ? pair[0] ?? pair[1] : pair;
    const text = String(error?.message ?? error);
    if (text.startsWith('Exceeded timeout of')) return { kind: 'overdue', text: text.split(' for a ')[0] };
    return failure(error, this.file);
  }
}

const EVENTS = 'setup run_start test_start test_skip test_todo test_done hook_failure error teardown'.split(' ');

module.exports = function (config, context) {
  const Environment = session.environmentOf(context.docblockPragmas['course-environment']);
  const environment = new Environment(config, context);
  const run = new FileRun(session.relative(context.testPath), environment.global);
  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    if (EVENTS.includes(event.name)) run[event.name](event, state);
    return own?.(event, state);
  };
  return environment;
};
