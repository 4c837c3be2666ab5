package fairmark.junit;

import fairmark.junit.Events.Json;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests that are written for JUnit 5. As an extension, it passes over the unwanted ones. */
public final class WithJUnit5
        implements Session.Framework, TestExecutionListener, ExecutionCondition, InvocationInterceptor {
    // JUnit makes an instance of its own for the extension.
    private static Session session;
    private static boolean isWanted;

    private TestPlan plan;

    @Override
    public void run(List<Class<?>> classes, Session session) {
        WithJUnit5.session = session;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        // A test that is only skipped would still have its instance made, which may hang.
        PostDiscoveryFilter wanted = test -> {
            String id = id(test.getUniqueId().toString());
            return FilterResult.includedIf(!id.contains("::") || session.request.wantsAnyOf(id));
        };
        request.filters(wanted);
        for (Class<?> type : classes) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        Launcher launcher = LauncherFactory.create();
        plan = launcher.discover(request.build());
        session.loaded();
        launcher.execute(plan, this);
    }

    /**
     * For example, "StackTest$WhenEmpty::refuses(int)[2]". A class's id ends with its name. The
     * numbers of a parameterized class's runs come before those of its method's.
     */
    private static String id(String uniqueId) {
        String owner = "", test = "", numbers = "";
        for (UniqueId.Segment part : UniqueId.parse(uniqueId).getSegments()) {
            String value = part.getValue();
            if (part.getType().matches("class|class-template|runner")) {
                owner = value;
            } else if (part.getType().matches("nested-class|nested-class-template")) {
                owner += "$" + value;
            } else if (value.startsWith("#")) {
                numbers += "[" + value.substring(1) + "]";
            } else if (!part.getType().equals("engine")) {
                test = value.replace("()", "").replace("(" + owner + ")", "");
            }
        }
        return test.isEmpty() ? owner : Request.id(owner, test + numbers);
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        boolean isClass = !context.getTestMethod().isPresent();
        return isClass || session.request.wantsAnyOf(id(context.getUniqueId()))
                ? ConditionEvaluationResult.enabled(null)
                : ConditionEvaluationResult.disabled(null);
    }

    @Override
    public void interceptDynamicTest(
            Invocation<Void> test, DynamicTestInvocationContext about, ExtensionContext context)
            throws Throwable {
        if (isWanted) {
            test.proceed();
        } else {
            test.skip();
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String id = id(test.getUniqueId());
        isWanted = session.request.wants(id);
        if (test.isTest()) {
            MethodSource source = source(test);
            Method method = source == null ? null : source.getJavaMethod();
            boolean isPlain = method != null && test.getDisplayName().startsWith(method.getName() + "(");
            String title = test.getDisplayName();
            if (method != null && title.startsWith("[")) {
                title = plan.getParent(test).get().getDisplayName().replaceAll("\\(.*\\)$", "") + " " + title;
            }
            Class<?> owner = method == null ? null : source.getJavaClass();
            session.start(new Request.Identity(id, null), owner, method, isPlain ? null : title);
        }
    }

    private MethodSource source(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        return source instanceof MethodSource
                ? (MethodSource) source
                : plan.getParent(test).map(this::source).orElse(null);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        String id = id(test.getUniqueId());
        if (!id.contains("::") || session.request.wantsAnyOf(id)) {
            executionStarted(test);
            finish(test, Session.skipped(reason));
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            finish(test, Session.skipped(error == null ? null : error.getMessage()));
        } else {
            finish(test, error == null ? null : session.failure(error));
        }
    }

    private void finish(TestIdentifier test, Json failure) {
        if (test.isTest()) {
            session.end(failure);
        } else if (failure != null) {
            // The tests in one run of a parameterized class, or in one row of JUnit 4's parameters,
            // have no start of an id in common that others lack.
            String id = id(test.getUniqueId());
            boolean isRow = test.getUniqueId().contains("[test:")
                    || (!id.contains("::") && test.getUniqueId().contains("[class-template-invocation:"));
            if (!isRow) {
                session.broken(id, failure);
            }
            for (TestIdentifier held : isRow ? plan.getDescendants(test) : Set.<TestIdentifier>of()) {
                if (id(held.getUniqueId()).contains("::")) {
                    session.broken(id(held.getUniqueId()), failure);
                }
            }
        }
    }
}
