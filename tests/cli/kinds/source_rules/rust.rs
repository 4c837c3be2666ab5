use insta::assert_snapshot;

use super::{EVERY_CONSTRUCT, checked, each_recursive};
use crate::support::has;

#[test]
fn each_key_sees_inside_macros() {
    let source = "\
use std::collections::{HashMap as Map, *};
use std::io::{self, Read};
static mut CALLS: u32 = 0;
macro_rules! repeat { ($n:expr) => { for _ in 0..$n {} }; }
struct List { next: Option<Box<List>>, items: Vec<u8> }
impl List {
    fn len(&self) -> usize { self.items.len() }
    fn depth(&self) -> usize { match &self.next { Some(next) => 1 + next.depth(), None => 0 } }
}
fn shown(n: u8) -> String { format!(\"{}{}\", n % 2, shown(n / 2)) }
fn hidden(n: u8) { repeat!(n); hidden(n) }
fn main() {
    let (mut a, mut b) = (Map::<u8, u8>::new(), BTreeSet::<u8>::new());
    std::mem::swap(&mut 1, &mut 2);
    println!(\"{}\", loop { a = Map::new(); break ([1, 2]).map(|n| n).first().unwrap() + 1 });
}
";
    let rules = [
        "forbidden_calls = ['println!', 'swap', '.unwrap', 'HashMap::new']",
        "forbidden_imports = ['std::collections::BTreeSet', 'std::mem']",
        "allowed_imports = ['std::io']",
        "function = 'shown', allowed_operators = ['/']",
        "forbidden_patterns = [{ pattern = '$A.unwrap()' }]",
        "top_level = ['function', 'class']",
    ];
    if has("rustc") {
        assert_snapshot!(checked("ex.rs", source, &[&EVERY_CONSTRUCT[..], &rules].concat()));
        assert_snapshot!(
            "helpers",
            each_recursive("ex.rs", source, "len List::depth shown hidden")
        );
    }
}
