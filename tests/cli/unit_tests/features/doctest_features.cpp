#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <stdexcept>

bool holds(const char *feature, int row = 2);

TEST_CASE("on_check") { CHECK(holds("check")); }
TEST_CASE("on_required") { REQUIRE_EQ(holds("required"), true); }
TEST_CASE("on_raise") { if (!holds("raise")) throw std::runtime_error("no"); }
TEST_CASE("on_throws") { CHECK_THROWS(holds("throws") ? throw 1 : 0); }
TEST_CASE("on_explicit") { if (!holds("explicit")) FAIL("no"); }
TEST_CASE("on_warning") { WARN(false); CHECK(holds("warning")); }
TEST_CASE("on_inverted" * doctest::should_fail()) { CHECK_FALSE(holds("inverted")); }
TEST_CASE("on_signs, a? *") { CHECK(holds("signs")); }
TEST_CASE("on_namesake") { CHECK(holds("namesake", 1)); }
TEST_CASE("on_namesake") { CHECK(holds("namesake", 2)); }

TEST_SUITE("suite") {
    TEST_CASE("on_subcase") {
        SUBCASE("one") { CHECK(holds("subcase", 1)); }
        SUBCASE("two") { CHECK(holds("subcase", 2)); }
    }
}

struct Fixture {
    bool value = holds("fixture");
};
TEST_CASE_FIXTURE(Fixture, "on_fixture") { CHECK(value); }

TEST_CASE_TEMPLATE("on_typed", T, char, short) { CHECK(holds("typed", sizeof(T))); }
