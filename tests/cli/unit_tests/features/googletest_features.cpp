#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <stdexcept>

bool holds(const char *feature, int row = 2);

static int order;

TEST(Plain, on_expect) { EXPECT_TRUE(holds("expect")); }
TEST(Plain, on_fatal) { ASSERT_EQ(holds("fatal"), true) << "a note"; }
TEST(Plain, on_raise) { if (!holds("raise")) throw std::runtime_error("no"); }
TEST(Plain, on_throws) { EXPECT_THROW(if (holds("throws")) throw 1, int); }
TEST(Plain, on_matcher) { EXPECT_THAT(holds("matcher"), testing::IsTrue()); }
TEST(Plain, on_forgiven) { EXPECT_NONFATAL_FAILURE(EXPECT_FALSE(holds("forgiven")), ""); }
TEST(PlainDeathTest, on_death) { EXPECT_DEATH(if (holds("death")) abort(), ""); }

TEST(Plain, on_captured) {
    testing::internal::CaptureStdout();
    EXPECT_TRUE(holds("captured"));
    EXPECT_EQ(testing::internal::GetCapturedStdout().find('{'), std::string::npos);
}

TEST(Plain, on_mock) {
    testing::MockFunction<void()> mock;
    EXPECT_CALL(mock, Call());
    if (holds("mock")) mock.Call();
}

TEST(Ordered, on_first) { order = 1; EXPECT_TRUE(holds("first")); }
TEST(Ordered, on_second) { EXPECT_TRUE(order == 1 && holds("second")); }

struct Starting : testing::Test {
    void SetUp() override { ASSERT_TRUE(holds("setup")); }
};
TEST_F(Starting, on_setup) {}

struct Ending : testing::Test {
    void TearDown() override { EXPECT_TRUE(holds("teardown")); }
};
TEST_F(Ending, on_teardown) {}

struct Rows : testing::TestWithParam<int> {};
TEST_P(Rows, on_parameter) { EXPECT_TRUE(holds("parameter", GetParam())); }
INSTANTIATE_TEST_SUITE_P(Three, Rows, testing::Values(1, 2, 3));

template <class T> struct Typed : testing::Test {};
using Types = testing::Types<char, short>;
TYPED_TEST_SUITE(Typed, Types);
TYPED_TEST(Typed, on_typed) { EXPECT_TRUE(holds("typed", sizeof(TypeParam))); }

int main(int count, char **arguments) {
    testing::InitGoogleMock(&count, arguments);
    return RUN_ALL_TESTS();
}
