import static org.junit.Assert.*;

import java.util.*;
import org.junit.*;
import org.junit.experimental.runners.Enclosed;
import org.junit.experimental.theories.*;
import org.junit.rules.*;
import org.junit.runner.RunWith;
import org.junit.runners.*;

@RunWith(Enclosed.class)
public class Four {
    public static class Plain {
        @Rule public ErrorCollector errors = new ErrorCollector();

        @Test public void on_plain() { assertTrue(Work.holds("plain", 2)); }

        @Test public void on_keyword() { assert Work.holds("keyword", 2); }

        @Test(expected = IllegalStateException.class)
        public void on_expected() { if (Work.holds("expected", 2)) throw new IllegalStateException(); }

        @Test(timeout = 60000) public void on_timed() { assertTrue(Work.holds("timed", 2)); }

        @Test public void on_rule() { if (!Work.holds("rule", 2)) errors.addError(new Error()); }

        @Test public void on_equals() { assertEquals(new Work(2), new Work(Work.holds("equals", 2) ? 2 : 3)); }
    }

    public abstract static class Pair {
        @Test public void a() {}

        @Test public void b() {}
    }

    public static class On_before extends Pair {
        @Before public void open() { assertTrue(Work.holds("before", 2)); }
    }

    public static class On_after extends Pair {
        @After public void close() { assertTrue(Work.holds("after", 2)); }
    }

    public static class On_classstart extends Pair {
        @BeforeClass public static void open() { assertTrue(Work.holds("classstart", 2)); }
    }

    public static class On_classend extends Pair {
        @AfterClass public static void close() { assertTrue(Work.holds("classend", 2)); }
    }

    public static class On_classrule extends Pair {
        @ClassRule public static Verifier last = new Verifier() {
            @Override protected void verify() { assertTrue(Work.holds("classrule", 2)); }
        };
    }

    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public static class Ordered {
        static int seen;

        @Test public void z_on_order() { assertTrue(seen == 1 && Work.holds("order", 2)); }

        @Test public void a() { seen++; }
    }

    @RunWith(Parameterized.class)
    public static class Same {
        @Parameterized.Parameters(name = "same") public static Object[] rows() { return new Object[] {1, 2, 3}; }

        @Parameterized.Parameter public int row;

        @Test public void on_same() { assertTrue(Work.holds("same", row)); }
    }

    @RunWith(Parameterized.class)
    public static class Named {
        @Parameterized.Parameters(name = "{0}")
        public static List<Work> rows() { return List.of(new Work(1), new Work(2), new Work(3)); }

        @Parameterized.Parameter public Work coin;

        @Test public void on_named() { assertTrue(Work.holds("named", coin.worth)); }
    }

    @RunWith(Theories.class)
    public static class Theorems {
        @DataPoints public static int[] rows = {1, 2, 3};

        @Theory public void on_theory(int row) { assertTrue(Work.holds("theory", row)); }
    }

    public static class Three extends junit.framework.TestCase {
        public void test_on_three() { assertTrue(Work.holds("three", 2)); }
    }
}
