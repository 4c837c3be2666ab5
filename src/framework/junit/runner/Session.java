package fairmark.junit;

import static fairmark.junit.Events.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import fairmark.junit.Events.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the compiled tests with JUnit 4 or 5, reports each one, and keeps it to its limits. */
public final class Session {
    private static final int TICK_MILLIS = 100;
    private static final int MOST_FRAMES = 12;

    /** A version of JUnit. */
    interface Framework {
        void run(List<Class<?>> classes, Session session);
    }

    private final Events events = new Events();
    private final Thread main = Thread.currentThread();
    private final Printed printed = new Printed();
    final Request request = new Request(events);
    /** It changes when a test starts or ends, which restarts the clock. */
    private volatile int stage;
    private volatile boolean isLoaded;
    private volatile double used;
    private String running;
    private Set<Thread> earlierThreads;

    private Session() throws Exception {}

    public static void main(String[] arguments) throws Exception {
        Session session = new Session();
        String name = "fairmark.junit.With" + session.events.one("framework");
        session.run((Framework) Class.forName(name).getDeclaredConstructor().newInstance());
    }

    private void run(Framework framework) throws Exception {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : Files.readAllLines(Path.of(Compile.CLASS_LIST))) {
            classes.add(Class.forName(name, false, Session.class.getClassLoader()));
        }
        events.send("reached", "ready");
        PrintStream capture = new PrintStream(printed, true, UTF_8);
        System.setOut(capture);
        System.setErr(capture);
        Thread watcher = new Thread(this::watch);
        watcher.setDaemon(true);
        watcher.start();
        // The submission may call System.exit.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Equality.report(events)));
        try {
            framework.run(classes, this);
            leave("reached", "finished");
        } catch (Throwable fatal) {
            // JUnit 5 gives up when memory runs out.
            leave("stop", failure(fatal));
        }
    }

    /**
     * Ends the process. It keeps the lock, so a test that was stopped for passing a limit cannot go
     * on to report. The submission's threads and shutdown hooks get no turn.
     */
    private synchronized void leave(String event, Object value) {
        try {
            events.send(event, value);
            Equality.report(events);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    void loaded() {
        events.send("reached", "loaded");
        isLoaded = true;
        stage++;
    }

    synchronized void start(Request.Identity test, Class<?> owner, Method method, String title) {
        if (request.wants(test.id)) {
            running = test.id;
            Equality.enter(test.id);
            Rejected.latest = null;
            printed.reset();
            earlierThreads = Thread.getAllStackTraces().keySet();
            Json id = object("id", test.id);
            events.send("start", request.isSurvey ? Grading.about(test, owner, method, title) : id);
            used = 0;
            stage++;
        }
    }

    /** `failure` is null for a test that passed. */
    synchronized void end(Json failure) {
        if (running == null) {
            return;
        }
        running = null;
        Equality.enter(null);
        failure = Rejected.latest != null ? failure(Rejected.latest) : failure;
        String output = failure == null ? "" : printed.toString(UTF_8);
        events.send("end", object("failure", failure, "printed", output, "seconds", used));
        stage++;
        // JUnit's own timeout leaves the test's thread running, at the next tests' expense.
        for (Thread thread : failure == null ? Set.<Thread>of() : Thread.getAllStackTraces().keySet()) {
            if (!earlierThreads.contains(thread) && thread.getState() == Thread.State.RUNNABLE) {
                leave("reached", "paused");
            }
        }
    }

    /** Something that the tests whose ids start with `scope` share has failed. */
    synchronized void broken(String scope, Json failure) {
        events.send("broken", object("scope", scope, "failure", failure));
    }

    static Json skipped(String reason) {
        return object("kind", "skipped", "text", reason == null ? "" : reason);
    }

    Json failure(Throwable error) {
        while (error.getCause() != null
                && (error instanceof ExceptionInInitializerError
                        || error.getCause() instanceof Rejected
                        || error.getClass() == Exception.class)) {
            error = error.getCause();
        }
        String text = error.getMessage() == null ? "" : error.getMessage();
        if (error instanceof Rejected) {
            return Rejected.failure(text);
        }
        String name = error.getClass().getSimpleName();
        // Java has no error of its own for a thread that it may not start.
        boolean lacksThread = error instanceof OutOfMemoryError && text.contains("native thread");
        Object kind = isTimeout(error) ? "overdue"
                : lacksThread ? object("ended", object("Exceeded", "Processes"))
                : error instanceof AssertionError ? "asserted"
                : error instanceof OutOfMemoryError ? "out-of-memory" : "raised";
        return object("kind", kind, "name", name, "text", text, "frames", frames(error.getStackTrace()));
    }

    /** An assertion on time fails as any other does, and only the class that made it tells. */
    private static boolean isTimeout(Throwable error) {
        for (StackTraceElement call : error.getStackTrace()) {
            if (!call.getClassName().startsWith("org.junit.")) {
                break;
            }
            if (error instanceof AssertionError && call.getClassName().contains(".AssertTimeout")) {
                return true;
            }
        }
        return error.getClass().getSimpleName().matches("TestTimedOutException|TimeoutException");
    }

    /** The calls in the tests' and the submission's files, the outermost first. */
    private List<Json> frames(StackTraceElement[] stack) {
        List<Json> frames = new ArrayList<>();
        for (StackTraceElement call : stack) {
            boolean isLibrary = call.getModuleName() != null || call.getLineNumber() < 1
                    || call.getClassName().matches("(org\\.junit|junit|org\\.hamcrest|fairmark)\\..*");
            if (!isLibrary && call.getFileName() != null && frames.size() < MOST_FRAMES) {
                frames.add(0, object("file", call.getFileName(), "line", call.getLineNumber()));
            }
        }
        return frames;
    }

    /**
     * Ends the process when a test passes a limit. Fairmark starts another for the rest. Waiting for
     * a processor must not count, so a tick is time asleep only if the test did next to no computing.
     */
    private void watch() {
        double wall = Double.parseDouble(events.one("wall")), tick = TICK_MILLIS / 1000.0;
        double asleep = 0, elapsed = 0;
        Map<Long, Long> before = new HashMap<>();
        for (int seen = -1; ; ) {
            try {
                Thread.sleep(TICK_MILLIS);
                double computed = computedSince(before);
                if (seen != stage) {
                    seen = stage;
                    used = asleep = elapsed = 0;
                    continue;
                }
                used += computed;
                asleep += computed < tick / 100 ? tick : 0;
                elapsed += tick;
                double limit = Double.parseDouble(events.one(isLoaded ? "time" : "loading"));
                String kind = printed.total > Long.parseLong(events.one("output")) ? "flooded"
                        : used > limit ? "computed"
                        : asleep > wall || elapsed > 10 * Math.max(wall, limit) ? "slept" : null;
                if (kind != null) {
                    leave("stop", object("kind", kind, "frames", frames(main.getStackTrace())));
                }
            } catch (InterruptedException | OutOfMemoryError passing) {
                // A test caused it, and is still to be watched.
            }
        }
    }

    /** Seconds over all Java threads but this one. The JIT compiler's time is not the test's. */
    private static double computedSince(Map<Long, Long> before) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long nanos = 0;
        for (long thread : threads.getAllThreadIds()) {
            long now = threads.getThreadCpuTime(thread);
            if (thread != Thread.currentThread().getId()) {
                nanos += Math.max(now - before.getOrDefault(thread, 0L), 0);
                before.put(thread, now);
            }
        }
        return nanos / 1e9;
    }

    /** Keeps the start of what a test prints, and counts all of it. */
    private static final class Printed extends ByteArrayOutputStream {
        volatile long total;

        @Override
        public synchronized void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            total += length;
            super.write(bytes, start, Math.min(length, Events.LONGEST_TEXT - size()));
        }

        @Override
        public synchronized void reset() {
            total = 0;
            super.reset();
        }
    }
}
