// Starts Jest with the course's own settings. model/test_events.rs describes the request and the events.

'use strict';

const fs = require('fs');
const { createRequire } = require('module');
const path = require('path');
const { failure } = require('./failures.cjs');
const { request, sender } = require('./session.cjs');
const watchdog = require('./watchdog.cjs');

// Our own limits apply, so only a timeout that a test sets for itself is left to Jest.
const NO_TIMEOUT = 2 ** 30;

const values = (key) => request.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
const [secret] = values('secret');
const [time, wall, loading, output] = ['time', 'wall', 'loading', 'output'].map((key) => Number(values(key)[0]));
const [wanted, skipped] = [new Set(values('want')), new Set(values('skip'))];
const isSurvey = request.includes('survey');
const allow = watchdog.start(secret);
const exit = process.exit.bind(process);

const session = {
  send: sender(secret),
  output,
  isWanted: (id) => (isSurvey ? !skipped.has(id) : wanted.has(id)),
  allowTest: () => allow(time, wall),
  allowLoading: () => allow(loading, loading * 3),
  relative: (file) => path.relative(process.cwd(), file).split(path.sep).join('/'),
  stop(reason) {
    session.send({ stop: reason });
    exit(1);
  },
};

// A file that cannot be loaded never reaches the environment's events.
class Reporter {
  onTestResult({ path: whole }, { testExecError: error }) {
    const file = session.relative(whole);
    if (!error || session.hasRun === file) return;
    const name = (/^(\w*Error):/m.exec(error.stack) || [])[1];
    const message = error.message.replace(/^[^]*\nDetails:\s*/, '').replaceAll(process.cwd() + path.sep, '');
    const reason = failure({ name, message, stack: error.stack }, file);
    const [, absent] = /Cannot find (?:module|package) '([^.'][^']*)'/.exec(message) || [];
    session.send({ broken: { scope: file, failure: { ...reason, stage: 'loading', missing_module: absent } } });
  }
}

async function main() {
  const fromJest = createRequire(require.resolve('jest'));
  const fromCore = createRequire(fromJest.resolve('@jest/core'));
  const root = path.resolve(values('root')[0]);
  if (!fs.existsSync(path.join(root, 'package.json'))) fs.writeFileSync(path.join(root, 'package.json'), '{}');
  const files = values('file').filter((file) => isSurvey || [...wanted].some((id) => id.startsWith(`${file}::`)));
  const [settings] = (await fromCore('jest-config').readConfigs({ _: [] }, [root])).configs;
  session.environmentOf = (name) => {
    const where = name ? [`jest-environment-${name}`, name] : [settings.testEnvironment];
    const loaded = fromCore(where.find((it) => resolves(fromCore, it)) ?? where[0]);
    return loaded.default ?? loaded;
  };
  // A file that names its own environment would not get ours, which starts that one itself.
  for (const file of files) {
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('@jest-environment ', '@course-environment '));
  }
  session.send({ reached: 'ready' });
  session.allowLoading();
  const options = {
    _: files.map((file) => path.resolve(file)),
    runTestsByPath: true,
    testMatch: ['**/*'],
    env: path.join(__dirname, 'jest-environment.cjs'),
    reporters: [path.join(__dirname, 'jest-reporter.cjs')],
    testTimeout: NO_TIMEOUT,
    ...{ runInBand: true, ci: true, bail: 0, coverage: false, watchman: false, cache: false },
  };
  if (files.length > 0) await fromJest('jest').runCLI(options, [root]);
  session.send({ reached: 'finished' });
  exit(0);
}

function resolves(load, name) {
  try {
    return Boolean(load.resolve(name));
  } catch {
    return false;
  }
}

module.exports = { Reporter, session };

Error.stackTraceLimit = 30;
main().catch((error) => {
  console.error(String(error.message).replace(/\s+/g, ' ').slice(0, 400));
  exit(1);
});
