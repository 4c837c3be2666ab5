use insta::assert_snapshot;

use super::{exercise, findings};
use crate::support::has;

/// The recorded API, and what is said of a program that differs from it. `alike` must pass.
fn compared(file: &str, reference: &str, alike: &str, different: &str) -> String {
    let rules = ["public_api = true"];
    let project = exercise(file, &format!("reference = 'solution/{file}'"), &rules);
    project.write(&format!("solution/{file}"), reference);
    project.fairmark("record --accept").assert().success();
    let alike = findings(&project, file, alike, &rules);
    assert!(alike.ends_with("pass"), "{alike}");
    let snapshot = project.read("snapshots/ex/c0.snap");
    let rows: Vec<_> = snapshot.lines().filter(|line| line.starts_with('|')).collect();
    format!("{}\n\n{}", rows.join("\n"), findings(&project, file, different, &rules))
}

#[test]
fn java_covers_extends_implements_abstract_and_throws() {
    let reference = "import java.io.*;
        public class Deque<T> implements Iterable<T>, Serializable {
            public static final int LIMIT = 8;
            private int size;
            public int size() { return size; }
            public void add(T item, int[] counts) {}
            public void save(String... paths) throws IOException {}
            public java.util.Iterator<T> iterator() { return null; }
            public interface Sink { void take(int n); }
        }";
    let alike = "import java.io.*; import java.util.Iterator;
        public class Deque<Item> implements Serializable, Iterable<Item> {
            final static public int LIMIT = 2 * 4;
            public Deque() {}
            @Override public Iterator<Item> iterator() { return new Iterator<Item>() {
                public boolean hasNext() { return false; } public Item next() { return null; } }; }
            public final int size() { return 0; }
            public void save(String... all) throws java.io.IOException {}
            public void add(final Item x, int more[]) {}
            public interface Sink { public abstract void take(int k); }
            private class Node { public Item item; }
            void helper() {}
            public static void main(String[] args) {}
        }";
    let different = "\
public abstract class Deque<T> extends java.util.AbstractList<T> implements java.io.Serializable {
    public static int LIMIT = 8;
    public Deque(int n) {}
    public int Size() { return 0; }
    void add(T item, int[] counts) {}
    public void save(String... paths) {}
    public java.util.Iterator<T> iterator() { return null; }
    public void resize() {}
}
";
    if has("javac") {
        assert_snapshot!(compared("Deque.java", reference, alike, different));
    }
}

#[test]
fn c_and_cpp_compare_headings_wherever_the_bodies_are() {
    let reference = "int sum(const int *a, int n) { return 0; }\nchar *name(void) { return 0; }";
    let alike = "struct own { int n; };\nstatic int helper(void);\nint helper(void) { return 0; }\n\
        char* name();\nint sum(const int all[], const int count) { return 1; }\nchar *name() { return 0; }";
    let different = "long sum(const int *a, int n) { return 0; }\nint helper(void) { return 0; }\n";
    if has("cc") {
        assert_snapshot!("c", compared("ex.c", reference, alike, different));
    }
    let reference = "#include <string>
        template <typename T> class Box { int n; public:
            explicit Box(int n = 0) : n(n) {}
            const T &at(const std::string &key) const { throw 1; }
            virtual bool operator==(const Box &other) { return true; }
        };";
    let alike = "#include <string>\nusing namespace std;
        template <class Item> class Box { public:
            virtual bool operator==(const Box&);
            explicit Box(int size = 1);
            inline const Item& at(const string& name) const;
          private: struct Node { int n; }; void grow();
        };
        template <class Item> Box<Item>::Box(int) {}";
    let different = "#include <vector>\ntemplate <class T> class Box : public std::vector<T> { public:\n\
        int n;\nBox(int n = 0) {}\nconst T &at(int key) const;\nvirtual bool operator==(const Box &) = 0;\n};\n";
    if has("c++") {
        assert_snapshot!("cpp", compared("ex.cpp", reference, alike, different));
    }
}

#[test]
fn python_javascript_and_rust() {
    let reference =
        "class Bag:\n  def add(self, item, times=1): pass\n  @staticmethod\n  def of(*items): pass";
    let alike = "SIZE = 1\nclass Bag:\n  @staticmethod\n  def of(*all: int) -> 'Bag':\n    def go(): pass\n\
        \x20 def add(self, x: int, n: int = 2): pass\n  def _grow(self): pass";
    let different =
        "class Bag(list):\n  def add(self, item, times): pass\n  def of(*items): pass\n";
    if has("python3") {
        assert_snapshot!("python", compared("ex.py", reference, alike, different));
    }
    let reference = "function twice(n) {}\nclass Bag { static of(...all) {} add(item, n = 1) {} }";
    let alike = "const twice = x => x;\nfunction own() {}\n\
        class Bag { #n = 1; add(x, k = 2) {} static of(...xs) {} }\nmodule.exports = { twice, Bag };";
    let different = "function twice(a, b) {}\nclass Bag extends Set { of(...all) {} }\n";
    if has("node") {
        assert_snapshot!("javascript", compared("ex.js", reference, alike, different));
    }
    let reference = "pub struct Bag<T> { items: Vec<T> }\nimpl<T> Bag<T> { pub fn add(&mut self, item: T) -> usize { 0 } }\n\
        impl<T> Drop for Bag<T> { fn drop(&mut self) {} }\nfn main() {}";
    let alike = reference
        .replace("item: T", "mut x: T")
        .replace("fn main", "fn own() {}\nfn main")
        .replace('T', "Item");
    let different = "pub struct Bag<T> { pub items: Vec<T> }\nimpl<T> Bag<T> { pub fn add(&self, item: T) -> usize { 0 } }\nfn main() {}\n";
    if has("rustc") {
        assert_snapshot!("rust", compared("ex.rs", reference, &alike, different));
    }
}
