//! JUnit 4 and 5.

use super::{assert_failures, everything_in, failures, listed, recorded, suite};
use crate::support::{cases, has_junit, verdicts};

const STACK: &str = "public class Stack {
    private int[] items = new int[9];
    private int size;
    public void push(int item) { items[size++] = item; }
    public int pop() { return items[--size]; }
    public int peek() { return items[size - 1]; }
    public int size() { return size; }
}";

const ANNOTATION: &str = r#"package com.gradescope.jh61b.grader;
@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
public @interface GradedTest {
    double max_score() default 1;
    String visibility() default "visible";
}"#;

const FOUR: &str = r#"import com.gradescope.jh61b.grader.GradedTest;
import java.util.*;
import org.junit.*;

public class StackTest {
    private static final int SECRET = 77123;
    private Stack stack;

    @Before public void fill() { stack = new Stack(); stack.push(1); }

    @Test @GradedTest(max_score = 2)
    public void grows() { Assert.assertEquals(1, stack.size()); }

    /** A secret remark. */
    @Test @GradedTest(max_score = 3, visibility = "hidden")
    public void secret() { stack.push(SECRET); assert stack.pop() == SECRET; }

    @Test(expected = Throwable.class) @GradedTest
    public void peeksAtNothing() { new Stack().peek(); }
}"#;

const FIVE: &str = r#"import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

class StackTest {
    Stack stack = new Stack();

    @ParameterizedTest @ValueSource(ints = {1, 2, 3})
    void pops(int item) { stack.push(item); assertEquals(item, stack.pop()); }

    @Test void peeks() { stack.push(7); assertEquals(7, stack.peek()); }

    @Nested class WhenNew {
        @Test void isEmpty() { assertEquals(0, stack.size()); }
    }
}"#;

#[test]
fn junit_4_with_gradescopes_annotations() {
    if !has_junit() {
        return;
    }
    let files = [("tests/StackTest.java", FOUR), ("tests/GradedTest.java", ANNOTATION)];
    let keys =
        "[[tests]]\nframework = 'junit'\nfiles = ['tests/StackTest.java', 'tests/GradedTest.java']";
    let project = recorded(suite("Stack.java", STACK, &files, keys));
    assert!(listed(&project, "").contains(&("StackTest.secret".into(), 3.0, true)));

    let work = STACK.replace("peek", "top").replace("return size", "return 9");
    let work = work.replace("items[--size]", "0");
    let forged = "class Assert { static void assertEquals(long a, long b) {} }";
    let own_test = "class MyTest { @org.junit.Test void test() {} }";
    let files = [("Stack.java", &*work), ("Assert.java", forged), ("MyTest.java", own_test)];
    let expected = [
        ("StackTest.grows", "expected:<1> but was:<9>"),
        ("StackTest.secret", "wrong-output"),
        ("StackTest.peeksAtNothing", "Stack has no method peek()"),
    ];
    assert_failures(&failures(&project, &files), &expected);

    project.fairmark("export student ex --out handout").assert().success();
    let handout = everything_in(&project, "handout").to_lowercase();
    assert!(handout.contains("grows()") && !handout.contains("secret"), "{handout}");
    project.fairmark("--suite handout check ex solution/Stack.java").assert().success();

    let mut check = project.fairmark("--format json check ex solution/Stack.java");
    let output = check.env("FAIRMARK_JARS", "/nowhere").env_remove("CLASSPATH").output().unwrap();
    let cases = cases(&serde_json::from_slice(&output.stdout).unwrap());
    assert_eq!(verdicts(&cases), ["grader-error"; 3]);
    assert!(cases[0]["message"].as_str().unwrap().contains("apt install junit4"));
}

#[test]
fn junit_5_goes_on_after_a_hang_and_after_an_exit() {
    if !has_junit() {
        return;
    }
    let keys = "[[tests]]\nframework = 'junit'\nfiles = ['StackTest.java']\nlimits.time = '1s'";
    let project = recorded(suite("Stack.java", STACK, &[("StackTest.java", FIVE)], keys));
    let work = STACK.replace("pop() {", "pop() { while (items[0] == 2) {}");
    let work = work.replace("peek() {", "peek() { System.exit(0);");
    let expected = [
        ("StackTest.pops-2", "timeout: Your code was stopped on line 5"),
        ("StackTest.peeks", "exited with status 0"),
    ];
    assert_failures(&failures(&project, &[("Stack.java", &work)]), &expected);
}

#[test]
fn a_submission_may_keep_tests_of_its_own_in_its_class() {
    if !has_junit() {
        return;
    }
    let keys = "limits.time = '10s'\n[[tests]]\nframework = 'junit'\nfiles = ['StackTest.java']\n\
        [[case]]\nname = 'lines'\nrepl = '''\n>>> new Stack().size()\n0'''";
    let project = recorded(suite("Stack.java", STACK, &[("StackTest.java", FIVE)], keys));
    let own = "@Test void mine() {} public int size() { Assertions.assertTrue(size >= 0);";
    let work = STACK.replace("public int size() {", own);
    let work = format!("import org.junit.jupiter.api.*;\n{work}");
    assert_failures(&failures(&project, &[("Stack.java", &work)]), &[]);

    let helper =
        "class Zero { static int get() { return 0; } @org.junit.jupiter.api.Test void mine() {} }";
    let work = STACK.replace("return size", "return size + Zero.get()");
    assert_failures(&failures(&project, &[("Stack.java", &work), ("Zero.java", helper)]), &[]);

    let packaged = failures(&project, &[("Stack.java", &format!("package lab;\n{STACK}"))]);
    assert!(
        packaged["StackTest.peeks"].contains("lab.Stack. Remove the `package`"),
        "{packaged:?}"
    );
}

#[test]
fn only_an_equals_that_accepts_a_stranger_fails_a_test() {
    if !has_junit() {
        return;
    }
    let tests = "import org.junit.jupiter.api.*;
        class BoxTest {
            @Nested class Only {
                @Test void doubles() { Assertions.assertEquals(new Box(4), new Box(2).twice()); }
                @Test void quick() {
                    Assertions.assertTimeout(java.time.Duration.ofSeconds(Box.patience), () -> Thread.sleep(5));
                }
            }
        }";
    let work = |equals: &str| {
        format!(
            "public class Box {{ static int patience = 60; int n; Box(int n) {{ this.n = n; }}
                Box twice() {{ return new Box(2 * n); }}
                public boolean equals(Object o) {{ {equals} return ((Box) o).n == n; }} }}"
        )
    };
    let keys = "[[tests]]\nframework = 'junit'\nfiles = ['BoxTest.java']";
    let project = recorded(suite("Box.java", &work(""), &[("BoxTest.java", tests)], keys));
    let hangs = work("while (!(o instanceof Box)) {}");
    assert_failures(&failures(&project, &[("Box.java", &hangs)]), &[]);
    let wrong = work("if (o != null) return true;").replace("= 60", "= 0");
    let expected = [
        ("BoxTest.Only.doubles", "class Box claims to be equal to everything"),
        ("BoxTest.Only.quick", "timeout: Your code took longer than the test allows"),
    ];
    assert_failures(&failures(&project, &[("Box.java", &wrong)]), &expected);
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_that_needs_many_threads_is_told_of_that_limit_and_not_of_memory() {
    if !has_junit() {
        return;
    }
    let tests = "public class BoxTest {
            @org.junit.Test public void crowded() throws Exception {
                java.util.concurrent.Semaphore gate = new java.util.concurrent.Semaphore(0);
                for (int i = 0; i < 100; i++) new Thread(gate::acquireUninterruptibly).start();
                gate.release(100);
            }
        }";
    let keys = "[[tests]]\nframework = 'junit'\nfiles = ['BoxTest.java']";
    let project = suite("Box.java", "class Box {}", &[("BoxTest.java", tests)], keys);
    let said = super::refusal(&project);
    assert!(said.contains("more than 64 processes or threads"), "{said}");
    assert!(said.contains("raise `limits`"), "{said}");
    project.write("cases/ex.toml", project.read("cases/ex.toml") + "\nlimits.processes = 200");
    recorded(project);
}
