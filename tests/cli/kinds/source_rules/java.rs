use insta::assert_snapshot;

use super::{EVERY_CONSTRUCT, checked, each_recursive, exercise, findings, recursive};
use crate::support::has;

#[test]
fn a_name_in_full_or_through_a_wildcard_is_an_import() {
    let source = "\
import java.util.*;
import static java.lang.Math.*;
public class Ex {
    static class Stack {}
    static final int LIMIT = 3;
    static int calls;
    public static void main(String[] args) {
        Scanner in = new Scanner(args[0]); // ArrayList
        List<Stack> all = new ArrayList<>();
        java.io.File file = null;
        String[] words = in.next().split(\"java.util.Map\");
        for (String word : words) if (word.isEmpty() == true) break;
        all.forEach(System.out::println);
        calls += max(1, Math.abs(LIMIT));
        all.sort((a, b) -> 0);
    }
}
";
    let rules = [
        "forbidden_imports = ['java.util.ArrayList', 'java.util.Stack', 'java.util.Map', 'java.io']",
        "allowed_imports = ['java.util.Scanner', 'java.lang.Math']",
        "forbidden_calls = ['Math.max', 'abs', 'System.out.println', 'List.sort', 'Scanner']",
        "forbidden = ['lambda', 'inheritance']",
        "forbidden_patterns = [{ pattern = '$A == true' }]",
        "top_level = ['class']",
    ];
    if has("javac") {
        assert_snapshot!(checked("Ex.java", source, &[&EVERY_CONSTRUCT[..], &rules].concat()));
    }
}

#[test]
fn fields_overloads_and_the_librarys_methods_are_no_recursion() {
    let source = "\
import java.util.*;
public class Ex {
    List<Ex> children; Ex next; int count;
    int size() { return children.size(); }
    int count() { return count; }
    int length() { return next == null ? 0 : 1 + next.length(); }
    int sum(int a) { return sum(a, 0); }
    int sum(int a, int b) { return a + b; }
    int depth(int n) { return depth(n, 0); }
    int depth(int n, int k) { return n == 0 ? k : this.depth(n - 1, k + 1); }
    int hidden(int n) { return new Counter().run(n) + hidden(n); }
}
class Counter { int run(int n) { while (n > 0) n--; return n; } }
";
    if has("javac") {
        assert_snapshot!(each_recursive("Ex.java", source, "size count length sum depth hidden"));
    }
}

#[test]
fn a_call_through_the_courses_interface_is_recursion_and_a_chain_of_the_librarys_is_none() {
    let source = "\
public class Ex implements Chain {
    Chain rest; java.util.List<Ex> children;
    public int length() { return 1 + rest.length(); }
    int height() { return 1 + children.get(0).height(); }
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Ex child : children) text.append(1);
        return text.append('.').toString();
    }
    String mirror(String s) { return s.isEmpty() ? new StringBuilder(s).reverse().toString() : mirror(s); }
    int escaped(int n) { // \\u000a \\u0077hile (n > 0) n--;
        return escaped(n); }
}
";
    let rules = recursive("length height mirror escaped");
    let rules: Vec<_> = rules
        .iter()
        .map(String::as_str)
        .chain(["function = 'toString', forbidden = ['recursion']"])
        .collect();
    let project = exercise("Ex.java", "support = ['Chain.java']", &rules);
    project.write("Chain.java", "public interface Chain { int length(); }\n");
    if has("javac") {
        assert_snapshot!(findings(&project, "Ex.java", source, &rules));
    }
}
