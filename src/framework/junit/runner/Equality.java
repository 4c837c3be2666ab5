package fairmark.junit;

import java.lang.StackWalker.StackFrame;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds the objects that passed a test's comparison only because they equal anything.
 *
 * <p>Asking such an object runs the submission's code on a value that no test gives it, which may
 * hang, print or change its state. So objects are only noted during the tests, and asked after the
 * last.
 */
public final class Equality {
    /** Looking at the stack is slow, and a hash table may call equals a million times. */
    private static final int LOOKS_AT_A_CLASS = 20;
    private static final long PATIENCE_MILLIS = 3000;

    private static final Queue<Map.Entry<String, Object>> SAMPLES = new ConcurrentLinkedQueue<>();
    private static final Map<Class<?>, AtomicInteger> LOOKS = new ConcurrentHashMap<>();
    private static volatile String test;

    private Equality() {}

    /** `id` is null between tests. */
    static void enter(String id) {
        LOOKS.clear();
        test = id;
    }

    /** Each equals method of the submission is made to start with a call of this. */
    public static void note(Object value) {
        String id = test;
        if (id == null) {
            return;
        }
        AtomicInteger looks = LOOKS.get(value.getClass());
        if (looks == null) {
            LOOKS.put(value.getClass(), looks = new AtomicInteger());
        }
        if (looks.get() < LOOKS_AT_A_CLASS) {
            looks.incrementAndGet();
            if (isAskedByATest()) {
                SAMPLES.add(Map.entry(id, value));
            }
        }
    }

    /** How the submission compares its own objects is its own affair. */
    private static boolean isAskedByATest() {
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        return walker.walk(frames -> frames
                .filter(frame -> !frame.getMethodName().equals("equals"))
                .filter(frame -> isFrom(frame, Compile.TESTS) || isFrom(frame, Compile.SUBMISSION))
                .findFirst()
                .map(frame -> isFrom(frame, Compile.TESTS))
                .orElse(false));
    }

    private static boolean isFrom(StackFrame frame, String folder) {
        CodeSource source = frame.getDeclaringClass().getProtectionDomain().getCodeSource();
        return source != null && String.valueOf(source.getLocation()).endsWith(folder + "/");
    }

    /** Each class is asked on a thread of its own, so that one which hangs hides no other. */
    static void report(Events events) {
        test = null;
        List<Map.Entry<String, Object>> samples = new ArrayList<>(SAMPLES);
        List<Thread> askers = new ArrayList<>();
        samples.stream().map(sample -> sample.getValue().getClass()).distinct().forEach(type -> {
            Thread asker = new Thread(() -> ask(type, samples, events));
            asker.start();
            askers.add(asker);
        });
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        for (Thread asker : askers) {
            try {
                Thread.interrupted();
                asker.join(Math.max(deadline - System.currentTimeMillis(), 1));
            } catch (InterruptedException interrupted) {
                // The process is about to end in any case.
            }
        }
    }

    private static void ask(Class<?> type, List<Map.Entry<String, Object>> samples, Events events) {
        for (Map.Entry<String, Object> sample : samples) {
            try {
                if (sample.getValue().getClass() == type && sample.getValue().equals(new Object())) {
                    events.send("equal", Events.object("test", sample.getKey(), "class", type.getName()));
                }
            } catch (RuntimeException | Error refusal) {
                // An equals that throws on a stranger does not accept it.
            }
        }
    }
}
