package fairmark;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;

/** Starts one case under a debugger, with the input, class and arguments in `.fairmark/start`. */
public final class Debug {
    public static void main(String[] unused) throws Throwable {
        byte[] start = Files.readAllBytes(Paths.get(".fairmark", "start"));
        String[] words = new String(start, "UTF-8").split("\0", -1);
        System.setIn(new BufferedInputStream(new FileInputStream(words[0])));
        // Reflection would catch an exception, and the debugger stops only at an uncaught one.
        MethodHandle main = mainOf(Class.forName(words[1]));
        if (main.type().parameterCount() == 0) {
            main.invoke();
        } else {
            main.asFixedArity().invoke(Arrays.copyOfRange(words, 2, words.length));
        }
    }

    /** Since Java 25, `main` needs neither arguments nor `static`. */
    private static MethodHandle mainOf(Class<?> program) throws ReflectiveOperationException {
        Method main;
        try {
            main = program.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            main = program.getDeclaredMethod("main");
        }
        main.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflect(main);
        if (Modifier.isStatic(main.getModifiers())) {
            return handle;
        }
        Constructor<?> constructor = program.getDeclaredConstructor();
        constructor.setAccessible(true);
        return handle.bindTo(constructor.newInstance());
    }
}
