// A reporter for Catch2 2 and 3.

// A crash is to end the process as it would without Catch2.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#ifdef FAIRMARK_IMPLEMENT
#define CATCH_CONFIG_RUNNER
#endif
#include "fairmark-prelude.h"
#if !defined(CATCH_VERSION_MAJOR) && !defined(CATCH_REGISTER_REPORTER)
#include <catch2/catch_all.hpp>
#endif
#include "fairmark-records.hpp"

namespace fairmark {

#if CATCH_VERSION_MAJOR >= 3
struct Base : Catch::StreamingReporterBase {
    Base(Catch::ReporterConfig &&config) : StreamingReporterBase(std::move(config)) {}
};
using Handled = void;
inline const Catch::TestCaseInfo &about(const Catch::TestCaseHandle &test) {
    return test.getTestCaseInfo();
}
#else
struct Base : Catch::StreamingReporterBase<Base> {
    using StreamingReporterBase::StreamingReporterBase;
    void assertionStarting(const Catch::AssertionInfo &) override {}
};
using Handled = bool;
inline const Catch::TestCaseInfo &about(const Catch::TestCaseInfo &test) { return test; }
#endif

struct Reporter : Base {
    using Base::Base;

    static std::string getDescription() { return "Reports to Fairmark"; }

    void testRunStarting(const Catch::TestRunInfo &) override {
        if (!is_listing()) return;
        for (const auto &each : Catch::getAllTestCasesSorted(*m_config)) {
            const Catch::TestCaseInfo &test = about(each);
            if (!test.isHidden()) found(test.name, test.name, test.lineInfo.file, test.lineInfo.line);
        }
        end_listing();
    }

    void testCaseStarting(const Catch::TestCaseInfo &test) override { start(test.name); }

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        if (!stats.assertionResult.isOk()) report(stats);
        return Handled(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &tests = stats.totals.testCases;
        bool has_passed = tests.passed + tests.failedButOk > 0;
        if (!has_passed && !tests.failed) fail("skipped", "", nullptr, 0);
        end(has_passed);
    }

    static void report(const Catch::AssertionStats &stats) {
        const Catch::AssertionResult &result = stats.assertionResult;
        std::string text(result.getMessage()), message = text;
        bool has_thrown = result.getResultType() == Catch::ResultWas::ThrewException;
        if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
            text = "expected an exception from " + result.getExpression();
        } else if (result.getResultType() == Catch::ResultWas::ExpressionFailed) {
            text = expected(result.getExpression(), result.getExpandedExpression());
        }
        for (const Catch::MessageInfo &note : stats.infoMessages) {
            if (note.message != message) text += "\n" + note.message;
        }
        Catch::SourceLineInfo at = result.getSourceInfo();
        fail(has_thrown ? "raised" : "asserted", text, at.file, at.line);
    }
};

}  // namespace fairmark

using FairmarkReporter = fairmark::Reporter;
CATCH_REGISTER_REPORTER("fairmark", FairmarkReporter)

#ifdef FAIRMARK_MAIN
int main(int count, char **arguments) { return Catch::Session().run(count, arguments) != 0; }
#endif
