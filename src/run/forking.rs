//! The probe of forking Python from a warm interpreter.

use crate::base::fault::Result;
use crate::model::{File, Isolation, Job, Limits, Outcome, Program, Stdin};
use crate::run::probe::{Probe, ProbeRun};

pub static FORKING: Probe = Probe {
    shortcut: "forked Python",
    is_offered: |level| matches!(level, Isolation::Namespaces | Isolation::Landlock),
    script: super::hooks::PYTHON,
    examples: &[
        ("how a script starts", START),
        ("the exit status", "import sys\nprint('a', end='')\nsys.exit(3)"),
        ("an exit with a message", "raise SystemExit('no')"),
        ("an uncaught exception", "def fail(): return 1 / 0\nfail()"),
        ("what happens at shutdown", SHUTDOWN),
    ],
    run,
};

const START: &str = "\
import os, signal, sys, threading
print(__name__, os.path.basename(__file__), sorted(globals()), sys._getframe().f_back)
print(sys.argv, sys.path[1:], sys.path[0] == os.getcwd(), sys.flags, sorted(os.environ))
print([(s.isatty(), s.line_buffering, s.encoding) for s in (sys.stdin, sys.stdout, sys.stderr)])
print(hash('a'), threading.active_count(), signal.getsignal(signal.SIGINT), os.listdir())
print(input('? '), repr(sys.stdin.read()))";

const SHUTDOWN: &str = "\
import atexit, os, threading
class Last:
    def __del__(self, write=os.write): write(1, b'finalized')
last = Last()
unclosed = open(os.dup(2), 'w')
unclosed.write('flushed')
atexit.register(print, 'at exit')
threading.Thread(target=lambda: threading.main_thread().join() or print('waited for')).start()";

fn run(probe: &ProbeRun) -> Result<Outcome> {
    let program = Program {
        command: vec![probe.tool.path.clone().into(), "probe.py".into()],
        files: [File::new("probe.py", probe.source)].into(),
        readable: probe.tool.readable.clone(),
        forkable_python: probe.by_shortcut,
        ..Program::default()
    };
    let (args, stdin) = (&["é".to_owned(), String::new()], &Stdin::Piped("1\né\n".into()));
    (probe.start)(&Job { args, stdin, ..Job::new(&program, Limits::TOOL) })
}
