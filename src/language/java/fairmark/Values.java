package fairmark;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Describes values and exceptions in the call protocol's JSON. */
final class Values {
    private static final int DEEPEST = 32;

    static String encode(Object value) {
        return encode(value, 0);
    }

    private static String encode(Object value, int depth) {
        if (depth > DEEPEST) {
            return tagged("object", quote("too deeply nested"));
        } else if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        } else if (isInteger(value)) {
            return tagged("int", quote(value.toString()));
        } else if (value instanceof Double || value instanceof Float) {
            return tagged("float", quote(value.toString()));
        } else if (value instanceof Character || value instanceof String) {
            return quote(value.toString());
        } else if (value instanceof Optional) {
            return encode(((Optional<?>) value).orElse(null), depth + 1);
        } else if (value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int index = 0; index < Array.getLength(value); index++) {
                items.add(Array.get(value, index));
            }
            return each(items, depth);
        } else if (value instanceof Map) {
            StringJoiner pairs = new StringJoiner(",", "[", "]");
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                pairs.add(pair(entry, depth));
            }
            return tagged("dict", pairs.toString());
        } else if (value instanceof Map.Entry) {
            return tagged("tuple", pair((Map.Entry<?, ?>) value, depth));
        } else if (value instanceof Set) {
            return tagged("set", each((Set<?>) value, depth));
        } else if (value instanceof java.util.Collection) {
            return each((Iterable<?>) value, depth);
        } else if (hasOwnText(value)) {
            boolean isEnum = value instanceof Enum;
            Class<?> type = isEnum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
            String items = each(java.util.Collections.singleton(value.toString()), depth);
            String name = quote(type.getSimpleName());
            return tagged("instance", "{\"class\":" + name + ",\"items\":" + items + "}");
        }
        return tagged("object", quote(value.getClass().getSimpleName()));
    }

    private static boolean isInteger(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger;
    }

    /** The `toString` that a class gets from Object shows only an address. */
    static boolean hasOwnText(Object value) {
        try {
            return value.getClass().getMethod("toString").getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException impossible) {
            return false;
        }
    }

    private static String pair(Map.Entry<?, ?> entry, int depth) {
        return each(java.util.Arrays.asList(entry.getKey(), entry.getValue()), depth);
    }

    private static String each(Iterable<?> items, int depth) {
        StringJoiner list = new StringJoiner(",", "[", "]");
        for (Object item : items) {
            list.add(encode(item, depth + 1));
        }
        return list.toString();
    }

    private static String tagged(String tag, String json) {
        return "{\"" + tag + "\":" + json + "}";
    }

    static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        // The round trip replaces half of a surrogate pair, which is not text to a JSON reader.
        for (char c : new String(text.getBytes(Driver.UTF_8), Driver.UTF_8).toCharArray()) {
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }

    /** The members that describe an exception, with the innermost of the student's lines. */
    static String raised(Throwable error) {
        if (error instanceof OutOfMemoryError) {
            throw (OutOfMemoryError) error;
        }
        List<String> bases = new ArrayList<>();
        for (Class<?> base = error.getClass(); base != Object.class; base = base.getSuperclass()) {
            bases.add(base.getSimpleName());
        }
        Throwable cause = error instanceof ExceptionInInitializerError ? error.getCause() : null;
        String message = cause != null ? cause.toString() : error.getMessage();
        String members = "\"raised\":" + quote(bases.get(0)) + ",\"bases\":" + encode(bases);
        if (message != null) {
            String start = message.substring(0, Math.min(message.length(), 300));
            members += ",\"message\":" + quote(start);
        }
        for (StackTraceElement frame : (cause != null ? cause : error).getStackTrace()) {
            String file = frame.getFileName();
            if (file != null && frame.getLineNumber() > 0 && isStudents(frame.getClassName())) {
                return members + ",\"file\":" + quote(file) + ",\"line\":" + frame.getLineNumber();
            }
        }
        return members;
    }

    private static boolean isStudents(String className) {
        java.net.URL home = ClassLoader.getSystemResource(className.replace('.', '/') + ".class");
        boolean isInFolder = home != null && home.getProtocol().equals("file");
        return isInFolder && !className.contains("fairmark");
    }
}
