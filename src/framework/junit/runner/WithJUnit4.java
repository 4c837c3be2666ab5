package fairmark.junit;

import fairmark.junit.Events.Json;
import fairmark.junit.Request.Identity;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs tests that are written for JUnit 4, or for JUnit 3. */
final class WithJUnit4 extends RunListener implements Session.Framework {
    /** Two descriptions with one name are equal, so they are told apart as objects. */
    private final Map<Description, Identity> identities = new IdentityHashMap<>();
    private Session session;
    private Json failure;
    private boolean isInTest;

    @Override
    public void run(List<Class<?>> classes, Session session) {
        this.session = session;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        session.loaded();
        for (Class<?> type : classes) {
            if (holdsTests(type)) {
                Runner runner = org.junit.runner.Request.aClass(type).getRunner();
                identify(leaves(runner.getDescription()));
                try {
                    new Wanted().apply(runner);
                    core.run(runner);
                } catch (NoTestsRemainException unwanted) {
                    // None of this class's tests was asked for.
                }
            }
        }
    }

    private void identify(List<Description> tests) {
        List<String> names = tests.stream().map(WithJUnit4::name).collect(Collectors.toList());
        List<Identity> found = session.request.identify(names);
        for (int index = 0; index < tests.size(); index++) {
            identities.put(tests.get(index), found.get(index));
        }
    }

    private static List<Description> leaves(Description test) {
        List<Description> leaves = new ArrayList<>();
        test.getChildren().forEach(child -> leaves.addAll(leaves(child)));
        return test.isTest() ? List.of(test) : leaves;
    }

    /** A runner may make its descriptions afresh each time, as that of JUnit 3 does. */
    private Identity identity(Description test) {
        return identities.getOrDefault(test, new Identity(name(test), null));
    }

    /** A suite is passed over, since the classes that it lists are run by themselves. */
    private static boolean holdsTests(Class<?> type) {
        boolean isSuite = type.isAnnotationPresent(Suite.SuiteClasses.class);
        if (isSuite || Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(org.junit.Test.class)) {
                return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.Test.class.isAssignableFrom(type);
    }

    private static String name(Description test) {
        return Request.id(test.getClassName(), test.getMethodName() == null ? "" : test.getMethodName());
    }

    /** JUnit reports a class that it cannot run as such a test. */
    private static boolean isStandIn(Description test) {
        return test.getMethodName() == null || test.getMethodName().equals("initializationError");
    }

    @Override
    public void testStarted(Description test) {
        isInTest = !isStandIn(test);
        failure = null;
        if (isInTest) {
            session.start(identity(test), test.getTestClass(), method(test), null);
        }
    }

    private static Method method(Description test) {
        String name = test.getMethodName().split("[\\[(]")[0];
        for (Method method : test.getTestClass() == null ? new Method[0] : test.getTestClass().getMethods()) {
            if (method.getName().equals(name)) {
                return method;
            }
        }
        return null;
    }

    @Override
    public void testFailure(Failure failed) {
        fail(failed.getDescription(), session.failure(failed.getException()));
    }

    @Override
    public void testAssumptionFailure(Failure failed) {
        fail(failed.getDescription(), Session.skipped(failed.getMessage()));
    }

    @Override
    public void testIgnored(Description test) {
        testStarted(test);
        fail(test, Session.skipped("it is marked @Ignore"));
        testFinished(test);
    }

    private void fail(Description test, Json found) {
        if (isInTest) {
            failure = failure == null ? found : failure;
            return;
        }
        for (Description held : leaves(test)) {
            session.broken(isStandIn(held) ? Request.id(held.getClassName(), "") : identity(held).id, found);
        }
    }

    @Override
    public void testFinished(Description test) {
        isInTest = false;
        session.end(failure);
    }

    private final class Wanted extends Filter {
        @Override
        public boolean shouldRun(Description test) {
            for (Description child : test.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return test.isTest() && (isStandIn(test) || session.request.wants(identity(test).id));
        }

        @Override
        public String describe() {
            return "the tests that Fairmark asked for";
        }
    }
}
