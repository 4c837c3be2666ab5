// What node:test's and Jest's drivers share: the request, the records, and the names that are lacking.

'use strict';

const fs = require('fs');
const path = require('path');

// These are taken now, before a test can mock them.
const { writeSync } = fs;
const { stringify } = JSON;

const request = fs.readFileSync(0, 'utf8').split('\n').filter(Boolean);

// An ES module looks for packages only in folders of this name.
try {
  fs.symlinkSync(process.env.NODE_PATH.split(path.delimiter)[0], 'node_modules', 'junction');
} catch {
  // CommonJS still finds them, through NODE_PATH.
}

function sender(secret) {
  return (record) => {
    let rest = Buffer.from(`${secret}${stringify(record)}\n`);
    while (rest.length > 0) {
      try {
        rest = rest.subarray(writeSync(1, rest));
      } catch (error) {
        if (error.code !== 'EAGAIN') throw error;
      }
    }
  };
}

// framework/javascript/imports.rs has each test file report the names that it imports.
const lacking = [];
const imports = { needs: (value, use) => value === undefined && lacking.push(use) };

// The failure of a test that uses such a name. It might pass otherwise, if it expects an error.
function lackAt({ file, line }) {
  const covers = (use) => use.file === file && use.lines.some(([a, b]) => a <= line && line <= b);
  const { owner, name } = lacking.find(covers) || {};
  return name && { kind: 'lacking', lack: { owner, sort: 'export', name } };
}

// Returns a function that gives a failure if one of these functions has been replaced since.
function guard(holders) {
  const functions = Object.entries(holders).flatMap(([label, holder]) =>
    Object.entries(holder).map(([key, value]) => ({ label, holder, key, value })),
  );
  return () => {
    const changed = functions.find((it) => typeof it.value === 'function' && it.holder[it.key] !== it.value);
    return changed && { kind: 'patched', name: `${changed.label}.${changed.key}` };
  };
}

// A request is made of lines, so a name must fit on one.
const plainName = (name) => String(name).replace(/\s+/g, ' ').trim();

module.exports = { guard, imports, lackAt, plainName, request, sender };
