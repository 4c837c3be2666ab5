#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

#include <stdexcept>

bool holds(const char *feature, int row = 2);

TEST_CASE("on_check") { CHECK(holds("check")); }
TEST_CASE("on_required") { REQUIRE(holds("required") == true); }
TEST_CASE("on_raise") { if (!holds("raise")) throw std::runtime_error("no"); }
TEST_CASE("on_throws") { CHECK_THROWS(holds("throws") ? throw 1 : 0); }
TEST_CASE("on_explicit") { if (!holds("explicit")) FAIL("no"); }
TEST_CASE("on_forgiven") { CHECK_NOFAIL(false); CHECK(holds("forgiven")); }
TEST_CASE("on_inverted", "[!shouldfail]") { CHECK_FALSE(holds("inverted")); }
TEST_CASE("on_generated") { CHECK(holds("generated", GENERATE(1, 2, 3))); }
TEST_CASE("-on_signs, [a] \"b\" ~c\\ *") { CHECK(holds("signs")); }
TEST_CASE("on_letters") { CHECK(holds("letters")); }
TEST_CASE("ON_LETTERS") { CHECK(true); }
TEST_CASE("not run", "[.]") { FAIL(); }

TEST_CASE("on_section") {
    SECTION("one") { CHECK(holds("section", 1)); }
    SECTION("two") { CHECK(holds("section", 2)); }
}

SCENARIO("on_scenario") {
    GIVEN("a submission") { THEN("it holds") { CHECK(holds("scenario")); } }
}

struct Fixture {
    bool value = holds("fixture");
};
TEST_CASE_METHOD(Fixture, "on_fixture") { CHECK(value); }

TEMPLATE_TEST_CASE("on_typed", "", char, short) { CHECK(holds("typed", sizeof(TestType))); }
