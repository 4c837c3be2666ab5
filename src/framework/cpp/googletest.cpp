// Reports on GoogleTest's tests, in place of its own printer.

#include "fairmark-prelude.h"
#include "fairmark-records.hpp"

namespace fairmark {

class Listener : public testing::EmptyTestEventListener {
    static std::string name_of(const testing::TestInfo &test) {
        return std::string(test.test_suite_name()) + "." + test.name();
    }

    void OnTestProgramStart(const testing::UnitTest &all) override {
        if (!is_listing()) return;
        for (int place = 0; place < all.total_test_suite_count(); place++) {
            const testing::TestSuite &suite = *all.GetTestSuite(place);
            for (int index = 0; index < suite.total_test_count(); index++) {
                const testing::TestInfo &test = *suite.GetTestInfo(index);
                found(name_of(test), name_of(test), test.file(), test.line());
            }
        }
        end_listing();
    }

    void OnTestStart(const testing::TestInfo &test) override { start(name_of(test)); }

    void OnTestPartResult(const testing::TestPartResult &result) override {
        if (result.passed()) return;
        // Only an exception has no place.
        const char *kind = result.skipped() ? "skipped" : result.file_name() ? "asserted" : "raised";
        fail(kind, result.summary(), result.file_name(), result.line_number());
    }

    void OnTestEnd(const testing::TestInfo &test) override { end(test.result()->Passed()); }

    void OnTestProgramEnd(const testing::UnitTest &) override {
        if (!has_started) fail("skipped", "it is disabled", nullptr, 0);
    }
};

static const bool is_listening = [] {
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    return true;
}();

}  // namespace fairmark

#ifdef FAIRMARK_MAIN
int main(int count, char **arguments) {
#ifdef MOCK_METHOD
    testing::InitGoogleMock(&count, arguments);
#else
    testing::InitGoogleTest(&count, arguments);
#endif
    return RUN_ALL_TESTS();
}
#endif
