//! Races, deadlocks, output that is not flushed, and `memory_check = "all-freed"`.

use super::judged;
use crate::support::{Project, has};

const COUNTER: &str = r#"#include <pthread.h>
#include <stdio.h>
int total;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void *add(void *unused) {
    pthread_mutex_lock(&lock);
    total += 1;
    pthread_mutex_unlock(&lock);
    return unused;
}
int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, add, NULL);
    add(NULL);
    pthread_join(thread, NULL);
    printf("%d\n", total);
}
"#;

fn printing_two(file: &str, keys: &str) -> Project {
    let project = Project::new();
    let case = "[[case]]\nname = 'a'\ntranscript = \"2\\n\"";
    project.write("cases/ex.toml", format!("file = '{file}'\n{keys}\n{case}"));
    project
}

#[test]
fn a_race_is_named_by_both_of_its_lines() {
    if !has("cc") {
        return;
    }
    let project =
        printing_two("ex.c", "race_check = true\nflags = ['-pthread']\nmemory_check = 'off'");
    assert_eq!(judged(&project, "ex.c", COUNTER), ["pass"]);
    // A line that both reads and writes is caught at either, as the threads happen to run.
    let racy = COUNTER.replace("total += 1", "total = 2").replace("add(NULL);", "total = 2;");
    insta::assert_snapshot!(project.write("ex.c", racy).screen("check ex ex.c"));
}

#[test]
fn a_deadlock_is_called_one_and_a_wait_that_ends_is_not() {
    if !has("cc") || !has("python3") {
        return;
    }
    let project = printing_two("ex.c", "flags = ['-pthread']\nmemory_check = 'off'");
    let stuck = COUNTER.replace(
        "pthread_t thread;",
        "pthread_t thread;\n    printf(\"2\");\n    pthread_mutex_lock(&lock);",
    );
    insta::assert_snapshot!(project.write("ex.c", stuck).screen("check ex ex.c"));

    let project = printing_two("ex.py", "");
    let held = "import signal, threading\nlock = threading.Lock()\nlock.acquire()\n";
    let got = judged(&project, "ex.py", &format!("{held}lock.acquire()"));
    assert!(got[0].contains("deadlock: it waits for a lock"), "{got:?}");
    for release in [
        "threading.Timer(0.7, lock.release).start()",
        "signal.signal(signal.SIGALRM, lambda *_: lock.release())\nsignal.alarm(1)",
    ] {
        let code = format!("{held}{release}\nlock.acquire()\nprint(2)");
        assert_eq!(judged(&project, "ex.py", &code), ["pass"]);
    }
}

#[test]
fn java_is_asked_whether_it_is_in_a_deadlock() {
    if !has("javac") {
        return;
    }
    let project = printing_two("Ex.java", "limits.wall = '1500ms'");
    let code = "public class Ex { public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> { synchronized (args) {} });
        synchronized (args) { other.start(); other.join(); }
    } }";
    let got = judged(&project, "Ex.java", code);
    assert!(got[0].contains("deadlock: all 2 of its threads"), "{got:?}");
    let got = judged(&project, "Ex.java", &code.replace("other.join()", "Thread.sleep(99999)"));
    assert!(got[0].contains("asleep"), "{got:?}");
}

#[test]
fn a_prompt_that_is_not_flushed_is_named() {
    if !has("cc") || !has("stdbuf") {
        return;
    }
    let project = Project::new();
    let case = "[[case]]\nname = 'a'\ntranscript = \"sh> <<hi>>\\nhi\\n\"";
    project.write("cases/ex.toml", format!("file = 'ex.c'\nmemory_check = 'off'\n{case}"));
    let mut lines = Vec::new();
    for body in [
        "write(1, line, read(0, line, 9));",
        "read(0, line, 9); fputs(line, stdout); _exit(0);",
        "read(0, line, 9); if (fork()) wait(0); else fputs(line, stdout);",
        "read(0, line, 9); read(0, line, 9);",
        "read(0, line, 9); puts(\"h\");",
    ] {
        let headers = "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>";
        let code =
            format!("{headers}\nchar line[10];\nint main(void) {{ printf(\"sh> \"); {body} }}");
        lines.push(project.write("ex.c", code).screen("check ex ex.c"));
    }
    insta::assert_snapshot!(lines.concat());
}

#[test]
fn all_freed_counts_what_is_still_reachable_and_what_is_open() {
    if !has("cc") || !has("valgrind") {
        return;
    }
    let project = printing_two("ex.c", "memory_check = 'all-freed'");
    let tidy = r#"#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void *table;
int main(void) {
    table = malloc(8);
    FILE *file = fopen("ex.c", "r");
    int raw = open("ex.c", O_RDONLY);
    printf("%d\n", 2);
    free(table); fclose(file); close(raw);
}
"#;
    assert_eq!(judged(&project, "ex.c", tidy), ["pass"]);
    for (call, fault) in [
        ("free(table);", "line 7 of ex.c allocates memory that is never freed"),
        ("fclose(file);", "line 8 of ex.c opens a file that is never closed"),
        (" close(raw);", "line 9 of ex.c opens a file that is never closed"),
    ] {
        let got = judged(&project, "ex.c", &tidy.replace(call, ""));
        assert_eq!(got, [format!("crash: The output is right, but {fault}.")]);
    }
}
