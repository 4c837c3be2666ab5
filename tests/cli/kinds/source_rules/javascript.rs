use insta::assert_snapshot;

use super::{EVERY_CONSTRUCT, checked, each_recursive};
use crate::support::has;

#[test]
fn each_key_finds_its_own_offences() {
    let source = "\
'use strict';
const { readFileSync: read } = require('node:fs');
const LIMIT = 3;
let calls = 0;
const digits = (n) => (n < 10 ? 1 : 1 + digits(n / 10));
const tools = { count(n) { for (const k of [1]) if (k == LIMIT) break; } };
function hidden(n) { calls++; return tools.count(n) + hidden(n); }
class Stack extends Array { show() { console['log'](`${read(0)}`, require('os').cpus()); } }
if (require.main === module) digits(1);
module.exports = { digits };
";
    let rules = [
        "forbidden = ['lambda', 'inheritance']",
        "forbidden_calls = ['console.log', 'fs.readFileSync', 'os.cpus']",
        "allowed_imports = ['fs']",
        "forbidden_patterns = [{ pattern = '$A == $B', message = 'Use ===.' }]",
        "top_level = ['constant', 'function', 'main-guard']",
    ];
    if has("node") {
        assert_snapshot!(checked("ex.js", source, &[&EVERY_CONSTRUCT[..], &rules].concat()));
        assert_snapshot!("helpers", each_recursive("ex.js", source, "digits hidden"));
    }
}
