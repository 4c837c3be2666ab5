import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class Five {
    static void check(String feature, int row) { assertTrue(Work.holds(feature, row)); }

    static Stream<Work> coins() { return Stream.of(new Work(1), new Work(2), new Work(3)); }

    @Test void on_plain() { check("plain", 2); }

    @Test void on_all() { assertAll(() -> check("all", 1), () -> check("all", 2)); }

    @Test void on_throws() { assertThrows(ArithmeticException.class, () -> { int n = 1 / (Work.holds("throws", 2) ? 0 : 1); }); }

    @Test void on_timed() { assertTimeoutPreemptively(Duration.ofMinutes(1), () -> check("timed", 2)); }

    @Test void on_folder(@TempDir Path folder, TestInfo info) { check("folder", 2); }

    @Test void on_overloaded() { check("overloaded", 1); }

    @Test void on_overloaded(TestInfo info) { check("overloaded", 2); }

    @RepeatedTest(3) void on_repeated(RepetitionInfo info) { check("repeated", info.getCurrentRepetition()); }

    @ParameterizedTest(name = "same") @ValueSource(ints = {1, 2, 3}) void on_same(int row) { check("same", row); }

    @ParameterizedTest @CsvSource({"1, a", "2, 'b, c'"}) void on_csv(int row, String text) { check("csv", row); }

    @ParameterizedTest @MethodSource("coins") void on_named(Work coin) { check("named", coin.worth); }

    @TestFactory Stream<DynamicNode> on_dynamic() {
        return coins().map(coin -> dynamicContainer("" + coin, Stream.of(
                dynamicTest("same", () -> {}), dynamicTest("same", () -> check("dynamic", coin.worth)))));
    }

    interface Pair {
        @Test default void a() {}

        @Test default void b() {}
    }

    @Nested class Outer {
        @Nested class Inner {
            @Test void on_nested() { check("nested", 2); }
        }
    }

    @Nested class On_before implements Pair {
        @BeforeEach void open() { check("before", 2); }
    }

    @Nested class On_after implements Pair {
        @AfterEach void close() { check("after", 2); }
    }

    @Nested class On_instance implements Pair {
        On_instance() { check("instance", 2); }
    }

    @Nested class On_extension implements Pair {
        @RegisterExtension AfterEachCallback last = context -> check("extension", 2);
    }

    @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class On_classstart implements Pair {
        @BeforeAll void open() { check("classstart", 2); }
    }

    @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class On_classend implements Pair {
        @AfterAll void close() { check("classend", 2); }
    }

    @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class Ordered {
        int seen;

        @Test @Order(2) void on_order() { assertEquals(1, seen); check("order", 2); }

        @Test @Order(1) void first() { seen++; }
    }
}
