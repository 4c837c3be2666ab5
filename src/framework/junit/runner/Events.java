package fairmark.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The request on stdin and the events on stdout, as model/test_events.rs describes them. */
final class Events {
    static final int LONGEST_TEXT = 1500;

    private final Map<String, Set<String>> request = new HashMap<>();
    private final PrintStream channel = new PrintStream(new FileOutputStream(FileDescriptor.out));

    /** JSON that is already written. */
    static final class Json {
        final String text;

        Json(String text) {
            this.text = text;
        }
    }

    Events() throws IOException {
        try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line; (line = input.readLine()) != null; ) {
                String[] parts = line.split(" ", 2);
                request.putIfAbsent(parts[0], new LinkedHashSet<>());
                request.get(parts[0]).add(parts[parts.length - 1]);
            }
        }
        // Stdin is closed so that the secret cannot be read again. The tests find it empty.
        System.setIn(new java.io.ByteArrayInputStream(new byte[0]));
    }

    Set<String> all(String key) {
        return request.getOrDefault(key, Set.of());
    }

    String one(String key) {
        return all(key).iterator().next();
    }

    synchronized void send(String event, Object value) {
        channel.print("\n" + one("secret") + object(event, value).text + "\n");
        channel.flush();
    }

    static Json object(Object... keysAndValues) {
        List<String> fields = new ArrayList<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            fields.add(json(keysAndValues[i]) + ":" + json(keysAndValues[i + 1]));
        }
        return new Json("{" + String.join(",", fields) + "}");
    }

    private static String json(Object value) {
        if (value instanceof Json) {
            return ((Json) value).text;
        }
        if (value instanceof List) {
            List<String> items = new ArrayList<>();
            for (Object item : (List<?>) value) {
                items.add(json(item));
            }
            return "[" + String.join(",", items) + "]";
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        String text = (String) value;
        // The trip through UTF-8 replaces half of a surrogate pair, which JSON readers refuse.
        byte[] start = text.substring(0, Math.min(text.length(), LONGEST_TEXT)).getBytes(UTF_8);
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : new String(start, UTF_8).toCharArray()) {
            if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
                quoted.append(c);
            } else {
                quoted.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
            }
        }
        return quoted.append('"').toString();
    }
}
