// A source file with line numbers and colours.
//
// Colouring is done here, for the one file on the screen, so that a report for a large class holds
// only plain text. It tells comments, strings, numbers and keywords apart, which is enough for
// reading. No pattern needs its closing mark, so code that does not compile still takes one pass.

import { all, make } from "./dom.js";

/** @import { SourceFile } from "./types.js" */
/** @typedef {HTMLElement & { file: string, number: number }} Line */

const KEYWORDS = `abstract and as assert async await bool boolean break case catch char class const
  continue def default del delete do done double elif else enum esac except export extends false False
  fi final finally float fn for from function global if impl implements import in instanceof int
  interface is lambda let long loop match mod mut namespace new None nonlocal not null NULL nullptr or
  package pass private protected pub public raise return self short sizeof static struct super switch
  template then this throw throws trait true True try typedef unsigned use using var void while with
  yield`.split(/\s+/);

/** @type {(comment: RegExp, string: RegExp) => RegExp} */
const syntax = (comment, string) =>
  new RegExp(
    [
      `(?<comment>${comment.source})`,
      `(?<string>${string.source})`,
      /(?<numeral>\b\d[\w.]*)/.source,
      `(?<keyword>\\b(?:${KEYWORDS.join("|")})\\b|^#\\w+)`,
      /(?<call>\b[A-Za-z_]\w*(?=\())/.source,
    ].join("|"),
    "gm",
  );

/** @type {[names: RegExp, pattern: RegExp][]} */
const SYNTAXES = [
  [
    /(\.(py|sh|bash|rb|pl|r|toml)|makefile)$/i,
    syntax(/(?<![${])#.*/, /"""[^]*?(?:"""|$(?!\n))|'''[^]*?(?:'''|$(?!\n))|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/),
  ],
  // In Rust a lone apostrophe starts a lifetime.
  [/\.rs$/i, syntax(/\/\/.*|\/\*[^]*?(?:\*\/|$(?!\n))/, /"(?:\\[^]|[^"\\])*"?|'\\?.'/)],
  [
    /\.(c|h|cc|cpp|cxx|hpp|java|js|mjs|ts|cs|go|kt)$/i,
    syntax(/\/\/.*|\/\*[^]*?(?:\*\/|$(?!\n))/, /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?/),
  ],
];

/**
 * The text in pieces.
 * @param {SourceFile} file
 * @returns {Generator<[kind: string, text: string]>}
 */
function* tokens({ path, text }) {
  const pattern = SYNTAXES.find(([names]) => names.test(path))?.[1];
  let end = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    yield ["", text.slice(end, match.index)];
    yield [Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0] ?? "", match[0]];
    end = match.index + match[0].length;
  }
  yield ["", text.slice(end)];
}

/** @param {SourceFile} file */
export function listing(file) {
  const lines = [make("code")];
  for (const [kind, text] of tokens(file)) {
    text.split("\n").forEach((piece, nth) => {
      if (nth > 0) lines.push(make("code"));
      if (piece) lines[lines.length - 1].append(kind ? make(`span.${kind}`, {}, piece) : piece);
    });
  }
  /** @type {(code: HTMLElement, index: number) => HTMLElement} */
  const line = (code, index) =>
    make("div.line", { file: file.path, number: index + 1 }, make("span.gutter", {}, `${index + 1}`), code);
  return make(
    "div.listing",
    {},
    make("h4", {}, file.path),
    file.text && make("div.lines", {}, lines.map(line)),
    file.remark && make("p.faint", {}, file.remark),
  );
}

/** @param {ParentNode} within */
export const linesIn = (within) => /** @type {Line[]} */ (all(".line", within));

/**
 * The line that a comment or a failure is about. With no file named, it is in the first file.
 * @type {(within: ParentNode, file: string, number: number | null) => Line | undefined}
 */
export const lineAt = (within, file, number) =>
  linesIn(within).find((line) => line.number === number && (!file || line.file === file));

/** @param {Line | undefined} line */
export function pointAt(line) {
  for (const other of all(".line.current")) other.classList.remove("current");
  line?.classList.add("current");
  line?.scrollIntoView({ block: "nearest" });
}
