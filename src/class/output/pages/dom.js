// What the report and the marking page share. Every element is made by `make`, which takes strings
// as text, so nothing that a student wrote can become markup.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// make("p.faint", { id: "x" }, "text", child). Children that are false, null or "" are left out.
function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// The page's state is in its address after the "#", so that reload and Back keep it.
const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const hasWords = (text, search) => plain(search).split(/\s+/).every((word) => text.includes(word));
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

// Whether a key press is meant for the page, and not for a text field or the browser.
const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, dialog"));
