"""Python runs this as it starts, before it opens the submission.

It installs `fairmark_notes`, and in a dialogue it makes prompts go to stdout.

With FAIRMARK_WARM set, it also stays here and forks a child for each case. The child returns from
this import and the interpreter carries on as usual, so the main guard, tracebacks and exit statuses
are Python's own and not an imitation.
"""

import io
import os
import sys

HELD: "list[object]" = []


def adapt_to_dialogue() -> None:
    if os.isatty(0):
        # On a terminal, input() sends its prompt to stderr, but only if stdin is descriptor 0.
        twin = os.dup(0)
        vars(sys.stdin)["fileno"] = lambda: twin
    else:
        import getpass

        def ask(prompt: str = "Password: ", stream: object = None, **_: object) -> str:
            return input(prompt)

        getpass.getpass = ask


def preload(module: str) -> None:
    """Imports a module for one of the harness's own scripts, by its name or by its file."""
    folder, _, name = module.rpartition("/")
    usual = sys.path[:]
    sys.path[:0] = [os.path.abspath(folder)] if folder else []
    __import__(os.path.splitext(name)[0] if folder else name)
    sys.path[:] = usual
    sys.path_importer_cache.pop(os.path.abspath(folder), None)


def serve() -> "list[str]":
    """Forks for each request on stdin, and reports how the child ended. Only children return."""
    for module in os.environ.get("FAIRMARK_PRELOAD", "").split():
        preload(module)
    loaded = set(sys.modules)
    import _socket
    import atexit
    import fcntl
    import gc
    import resource  # noqa: F401 - os.wait4 would load it later
    import termios

    ours = set(sys.modules) - loaded - {"atexit"}

    warden = _socket.socket(fileno=os.dup(0))
    # Shutdown collects the script's globals, and so runs their finalizers, only if they are thawed.
    atexit.register(gc.unfreeze)
    sizes = list(enumerate(list(range(176)) * 2))
    spacers: list[object] = [None] * (2 * len(sizes))
    steps = iter(sizes)
    sys.stdout.flush()
    report(os.fork() or os._exit(0))  # so that the first case finds memory as later ones do
    gc.collect()
    gc.freeze()
    warden.send(b"ready")
    while warden.recv(1, _socket.MSG_PEEK):
        child = os.fork()
        if child == 0:
            break
        warden.send(report(child))
        del child

    # Each report leaves the allocator's free blocks in another order. The child uses those blocks
    # up, so that a program gets the same addresses however many cases came before it.
    gc.collect()
    for place, size in steps:
        spacers[place] = b"." * size
        spacers[~place] = size + 0.5
    HELD.append(spacers)
    gc.freeze()
    request, attached, _, _ = warden.recvmsg(1 << 16, 64)
    streams = memoryview(attached[0][2]).cast("i").tolist()
    warden.close()
    # The submission may have modules of its own with these names. They are held on to, as freeing
    # them would take time.
    HELD.extend(sys.modules.pop(name) for name in ours)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if os.isatty(0):
        os.setsid()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        for text in (sys.stdin, sys.stdout):
            if isinstance(text, io.TextIOWrapper):
                text.reconfigure(line_buffering=True)
    else:
        os.setpgid(0, 0)
    return request.decode().split("\0")


def report(child: int) -> bytes:
    _, status, used = os.wait4(child, 0)
    return b"%d %d %d" % (status, (used.ru_utime + used.ru_stime) * 1e6, used.ru_maxrss)


def become_a_case() -> None:
    try:
        kind, *arguments = serve()
    except BaseException:  # noqa: BLE001 - the warm interpreter must never run a submission itself
        os._exit(1)
    sys.argv += arguments
    getattr(sys, "orig_argv", []).extend(arguments)
    if kind == "dialogue":
        os.environ["FAIRMARK_DIALOGUE"] = "1"


def main() -> None:
    __import__("fairmark_notes").install()
    HELD.append(sys.modules.pop("fairmark_notes"))
    sys.path.remove(os.path.dirname(__file__))
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)  # the installation may have a hook of its own
    except ImportError:
        sys.modules[__name__] = this
    if os.environ.pop("FAIRMARK_WARM", None):
        become_a_case()
    if "FAIRMARK_DIALOGUE" in os.environ:
        adapt_to_dialogue()


main()
