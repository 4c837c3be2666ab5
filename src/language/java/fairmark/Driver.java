package fairmark;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.Charset;

/**
 * Runs one `call` or `repl` case of a Java submission. The lines of a `repl` are compiled into a
 * class of their own, which reports through the public methods here.
 */
public final class Driver {
    static final Charset UTF_8 = Charset.forName("UTF-8");

    /** Kept here, because the student's code may replace `System.out`. */
    private static final PrintStream STDOUT = System.out;

    private static String members = "";

    public static void main(String[] arguments) throws Throwable {
        Request request = new Request(System.getenv("FAIRMARK_CALL"));
        String className = System.getenv("FAIRMARK_CASE");
        boolean isRepl = (Boolean) request.read();
        boolean afterMain = (Boolean) request.read();
        if (isRepl) {
            runLines(Class.forName(className));
        } else {
            answerCall(new Call(className, request), afterMain);
        }
    }

    private static void runLines(Class<?> lines) throws ReflectiveOperationException {
        send();
        try {
            lines.getMethod("run").invoke(null);
        } catch (InvocationTargetException fromDeclaration) {
            raised(fromDeclaration.getCause());
            send();
        }
        members = "\"is_end\":true";
        send();
        // Neither the student's threads nor their shutdown hooks matter now.
        Runtime.getRuntime().halt(0);
    }

    public static void show(Object value) {
        members = "\"returned\":" + Values.encode(value);
        if (value != null && Values.hasOwnText(value)) {
            members += ",\"text\":" + Values.quote(String.valueOf(value.toString()));
        }
    }

    public static void raised(Throwable error) {
        members = Values.raised(error);
    }

    public static void send() {
        System.out.flush();
        STDOUT.print("\036fairmark\036{" + members + "}\n");
        STDOUT.flush();
        members = "";
    }

    private static void answerCall(Call call, boolean afterMain) throws Throwable {
        PrintStream stderr = System.err;
        Sink printed = new Sink();
        if (System.getenv("FAIRMARK_DEBUGGING") == null) {
            System.setOut(new PrintStream(printed, true, "UTF-8"));
        }
        Runnable answer =
                new Runnable() {
                    @Override
                    public void run() {
                        printed.reset();
                        write(call.make() + ",\"printed\":" + Values.quote(printed.text()));
                        Runtime.getRuntime().halt(0);
                    }
                };
        if (afterMain) {
            // A hook runs however `main` ends, even through `System.exit`.
            Runtime.getRuntime().addShutdownHook(new Thread(answer));
            call.runMain();
        } else {
            System.setErr(System.out);
            try {
                answer.run();
            } finally {
                System.setErr(stderr);
            }
        }
    }

    private static void write(String answer) {
        try (OutputStream file = new FileOutputStream(System.getenv("FAIRMARK_ANSWER"))) {
            file.write(("{" + answer + "}").getBytes(UTF_8));
        } catch (IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    /** Keeps the start of what is printed, so that no flood can fail a call. */
    private static final class Sink extends ByteArrayOutputStream {
        private static final int ROOM = 2000;

        @Override
        public void write(int octet) {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            super.write(bytes, start, Math.min(length, ROOM - size()));
        }

        String text() {
            return new String(toByteArray(), UTF_8);
        }
    }
}
