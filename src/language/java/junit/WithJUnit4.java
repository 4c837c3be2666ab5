package fairmark.junit;

import fairmark.junit.Events.Json;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs tests that are written for JUnit 4, or for JUnit 3. */
final class WithJUnit4 extends RunListener implements Session.Framework {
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
                core.run(Request.aClass(type).filterWith(new Wanted()));
            }
        }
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

    private static String id(Description test) {
        return Session.id(test.getClassName(), test.getMethodName() == null ? "" : test.getMethodName());
    }

    /** JUnit reports a class that it cannot run, or that the filter left empty, as such a test. */
    private static boolean isStandIn(Description test) {
        return test.getMethodName() == null || test.getMethodName().equals("initializationError");
    }

    @Override
    public void testStarted(Description test) {
        isInTest = !isStandIn(test);
        failure = null;
        if (isInTest) {
            session.start(id(test), test.getTestClass(), method(test), null);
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
        } else if (test.getTestClass() != Filter.class) {
            session.broken(Session.id(test.getClassName(), ""), found);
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
            return test.isTest() && (isStandIn(test) || session.wants(id(test)));
        }

        @Override
        public String describe() {
            return "the tests that Fairmark asked for";
        }
    }
}
