package fairmark.junit;

import static fairmark.junit.Events.object;

import fairmark.junit.Events.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Thrown in place of code that does not compile. It fails the test even if the test catches it. */
public final class Rejected extends Error {
    private static final long serialVersionUID = 1;

    static volatile Rejected latest;

    public Rejected(String compilerError) {
        super(compilerError);
        latest = this;
    }

    /** javac gives a missing name, and the class that lacks it, on lines of their own. */
    static Json failure(String compilerError) {
        String symbol = field(compilerError, "symbol:\\s*(\\S+ .*)");
        if (symbol == null) {
            return object("kind", "not-built", "text", compilerError);
        }
        String[] parts = symbol.replace("java.lang.", "").split(" ", 2);
        Json lack = object(
                "owner", parts[0].equals("class") ? null : field(compilerError, "location:.* (\\S+)"),
                "sort", parts[0].equals("variable") ? "field" : parts[0],
                "name", parts[1],
                "namesake", field(compilerError, "namesake:\\s*(.*)"));
        String line = field(compilerError, "(\\S+\\.java:\\d+: .*)");
        return object("kind", "lacking", "lack", lack, "text", line == null ? "" : line);
    }

    private static String field(String text, String pattern) {
        Matcher found = Pattern.compile("(?m)^\\s*" + pattern + "$").matcher(text);
        return found.find() ? found.group(1).trim() : null;
    }
}
