// A source file with line numbers and colours.
//
// Colouring is done here, for the one file on the screen, so that a report for a large class holds
// only plain text. It tells comments, strings, numbers and keywords apart, which is enough for
// reading. No pattern needs its closing mark, so code that does not compile still takes one pass.

const KEYWORDS = `abstract and as assert async await bool boolean break case catch char class const
  continue def default del delete do done double elif else enum esac except export extends false False
  fi final finally float fn for from function global if impl implements import in instanceof int
  interface is lambda let long loop match mod mut namespace new None nonlocal not null NULL nullptr or
  package pass private protected pub public raise return self short sizeof static struct super switch
  template then this throw throws trait true True try typedef unsigned use using var void while with
  yield`.split(/\s+/);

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

// The text in pieces, each as [kind, text].
function* tokens({ path, text }) {
  const pattern = SYNTAXES.find(([names]) => names.test(path))?.[1];
  let end = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    yield ["", text.slice(end, match.index)];
    yield [Object.keys(match.groups).find((kind) => match.groups[kind]), match[0]];
    end = match.index + match[0].length;
  }
  yield [pattern ? "" : "prose", text.slice(end)];
}

// `mask` hides a student's name. It is applied only to comments, strings and plain text, so that a
// student called Max still calls `max`.
function listing(file, mask = (text) => text) {
  const lines = [make("code")];
  for (const [kind, text] of tokens(file)) {
    const shown = ["comment", "string", "prose"].includes(kind) ? mask(text) : text;
    shown.split("\n").forEach((piece, nth) => {
      if (nth > 0) lines.push(make("code"));
      if (piece) lines.at(-1).append(kind ? make(`span.${kind}`, {}, piece) : piece);
    });
  }
  const line = (code, index) =>
    make("div.line", { file: file.path, number: index + 1 }, make("span.gutter", {}, `${index + 1}`), code);
  return make(
    "div.listing",
    {},
    make("h4", {}, mask(file.path)),
    file.text && make("div.lines", {}, lines.map(line)),
    file.remark && make("p.faint", {}, file.remark),
  );
}

// The line that a comment or a failure is about. With no file named, it is in the first file.
const lineAt = (within, file, number) =>
  all(".line", within).find((line) => line.number === number && (!file || line.file === file));

function pointAt(line) {
  for (const other of all(".line.current")) other.classList.remove("current");
  line?.classList.add("current");
  line?.scrollIntoView({ block: "nearest" });
}
