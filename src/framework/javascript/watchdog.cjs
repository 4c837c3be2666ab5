// Keeps each test to its limits from another thread, since a loop that never ends blocks the main one.

'use strict';

const fs = require('fs');
const { Worker, isMainThread, workerData } = require('worker_threads');

const INTERVAL = 50;
// Unlike SIGKILL, it is not taken for the machine's doing.
const SIGNAL = process.platform === 'win32' ? 'SIGKILL' : 'SIGALRM';

const { cpuUsage, hrtime } = process;

// The seconds of computing so far, and those on the clock.
function now() {
  const { user, system } = cpuUsage();
  return [(user + system) / 1e6, Number(hrtime.bigint()) / 1e9];
}

// Returns a function that allows so many more seconds of each.
function start(secret) {
  const deadlines = new Float64Array(new SharedArrayBuffer(16)).fill(Infinity);
  new Worker(__filename, { workerData: { secret, deadlines } }).unref();
  return (...seconds) => deadlines.set(now().map((so, index) => so + seconds[index]));
}

if (!isMainThread) {
  const { secret, deadlines } = workerData;
  setInterval(() => {
    const kind = ['computed', 'slept'][now().findIndex((so, index) => so > deadlines[index])];
    if (!kind) return;
    fs.writeSync(1, `${secret}${JSON.stringify({ stop: { kind } })}\n`);
    process.kill(process.pid, SIGNAL);
  }, INTERVAL);
}

module.exports = { now, start };
