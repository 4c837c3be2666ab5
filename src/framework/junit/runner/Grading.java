package fairmark.junit;

import fairmark.junit.Events.Json;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a test's points, visibility and title from its annotations. Each library of grading
 * annotations has a package of its own, so they are known by their simple names.
 */
final class Grading {
    private static final String SEVERAL_KEYS = "GradedTest|Graded|Grade";

    private Grading() {}

    static Json about(Request.Identity test, Class<?> owner, Method method, String title) {
        Object weight = first(
                read(method, SEVERAL_KEYS, "max_score", "maxScore", "points", "weight", "value"),
                read(method, "Weight|Points|Score", "value"));
        Object visibility = first(
                read(method, SEVERAL_KEYS, "visibility"),
                read(method, "Visibility", "value"),
                read(owner, "Visibility", "value"));
        Object name = read(method, SEVERAL_KEYS, "name", "friendlyName");
        boolean isNamed = name != null && !name.toString().matches("(?i)(unnamed test)?");
        List<String> owners = new ArrayList<>();
        if (method != null) {
            owners.add(method.getDeclaringClass().getSimpleName());
        }
        for (Class<?> holder = owner; holder != null; holder = holder.getEnclosingClass()) {
            owners.add(holder.getSimpleName());
        }
        return Events.object(
                "id", test.id,
                "position", test.position,
                "title", isNamed ? name.toString() : title,
                "weight", weight instanceof Number ? weight : null,
                "visibility", visibility == null ? null : visibility.toString(),
                "function", method == null ? "" : method.getName(),
                "owners", owners);
    }

    private static Object read(AnnotatedElement holder, String annotations, String... keys) {
        for (Annotation annotation : holder == null ? new Annotation[0] : holder.getAnnotations()) {
            Class<?> type = annotation.annotationType();
            for (String key : type.getSimpleName().matches(annotations) ? keys : new String[0]) {
                try {
                    Method getter = type.getMethod(key);
                    getter.setAccessible(true);
                    return getter.invoke(annotation);
                } catch (ReflectiveOperationException absent) {
                    // This library has another name for the key.
                }
            }
        }
        return null;
    }

    private static Object first(Object... values) {
        for (Object value : values) {
            if (value != null) {
                return value;
            }
        }
        return null;
    }
}
