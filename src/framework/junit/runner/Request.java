package fairmark.junit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which tests Fairmark asks for, and the ids by which it knows them. */
final class Request {
    final boolean isSurvey;
    private final Set<String> wanted, skipped;
    private final Set<String> known = new HashSet<>(), wantedFamilies = new HashSet<>();
    private final boolean wantsNewCases;
    /** For each function, the recorded ids of its cases by their positions. */
    private final Map<String, Map<Integer, String>> listed = new HashMap<>();

    /** A test's id, and its position among the cases of its function. */
    static final class Identity {
        String id;
        final Integer position;

        Identity(String id, Integer position) {
            this.id = id;
            this.position = position;
        }
    }

    Request(Events events) {
        isSurvey = !events.all("survey").isEmpty();
        wantsNewCases = !events.all("unlisted").isEmpty();
        wanted = events.all("want");
        skipped = events.all("skip");
        wanted.forEach(id -> wantedFamilies.add(family(id)));
        for (String line : events.all("listed")) {
            String[] parts = line.split(" ", 2);
            Map<Integer, String> cases = listed.computeIfAbsent(family(parts[1]), absent -> new HashMap<>());
            cases.put(parts[0].equals("-") ? cases.size() : Integer.parseInt(parts[0]), parts[1]);
            known.add(parts[1]);
        }
    }

    /** A test's id is one line, whatever its parameters hold. */
    static String id(String className, String test) {
        return (className + "::" + test).replaceAll("\\p{Cntrl}", " ");
    }

    /** An id without its parameters or its number. */
    private static String family(String id) {
        return id.replaceFirst("(\\[(?!\\][,)\\[])| #).*", "");
    }

    boolean wants(String id) {
        boolean isNewCase = wantsNewCases && !known.contains(id) && wantedFamilies.contains(family(id));
        return (isSurvey || wanted.contains(id) || isNewCase) && !skipped.contains(id);
    }

    /** Whether it wants any of the tests that a parameterized test or a factory will make. */
    boolean wantsAnyOf(String id) {
        return wants(id) || wanted.stream().anyMatch(other -> other.startsWith(id + "["));
    }

    /**
     * Gives each test an id of its own, from the names that JUnit gives them in order. A parameter's
     * name may come from the submission. So where a function's cases are not named as they were for
     * the reference, they are known by their positions.
     */
    List<Identity> identify(List<String> names) {
        Map<String, Integer> times = new HashMap<>();
        Map<String, List<Identity>> families = new LinkedHashMap<>();
        List<Identity> tests = new ArrayList<>();
        for (String name : names) {
            int time = times.merge(name, 1, Integer::sum);
            List<Identity> cases = families.computeIfAbsent(family(name), absent -> new ArrayList<>());
            cases.add(new Identity(time > 1 ? name + " #" + time : name, cases.size()));
            tests.add(cases.get(cases.size() - 1));
        }
        families.forEach((family, cases) -> {
            Map<Integer, String> recorded = listed.getOrDefault(family, Map.of());
            Set<String> missing = new HashSet<>(recorded.values());
            cases.forEach(test -> missing.remove(test.id));
            for (Identity test : missing.isEmpty() ? List.<Identity>of() : cases) {
                test.id = recorded.getOrDefault(test.position, test.id + " #" + (test.position + 1));
            }
        });
        return tests;
    }
}
