// What each library's reporter says, in the records that framework/apart/process.rs reads.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <unistd.h>

namespace fairmark {

const size_t LONGEST_TEXT = 4000;
const size_t LONGEST_SENTENCE = 160;
const int MOST_FAILURES = 3;

static char secret[64];
// The last line of the request, which is empty if the tests are to be listed.
static char wanted[1 << 16];
// A copy of stdout, since a test may redirect the real one.
static int channel;
static bool is_in_other_test, has_started;

// This runs before the submission's global variables are made, which might read stdin.
__attribute__((constructor(101))) static void read_request() {
    channel = dup(1);
    char block[4096], *line = secret;
    size_t length = 0, room = sizeof secret;
    for (long size; (size = read(0, block, sizeof block)) > 0;) {
        for (long index = 0; index < size; index++) {
            if (block[index] == '\n') {
                line = wanted, room = sizeof wanted, length = 0;
            } else if (length + 1 < room) {
                line[length++] = block[index];
                line[length] = 0;
            }
        }
    }
}

inline bool is_listing() { return !wanted[0]; }

inline std::string json(const std::string &text) {
    std::string quoted = "\"";
    for (unsigned char c : text.substr(0, LONGEST_TEXT)) {
        char escape[8];
        snprintf(escape, sizeof escape, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
        quoted += escape;
    }
    return quoted + '"';
}

inline void send(const std::string &record) {
    std::cout.flush();
    fflush(stdout);
    std::string line = secret + record + "\n";
    if (write(channel, line.data(), line.size()) < 0) _exit(1);
}

inline std::string place(const char *file, long line) {
    return "\"file\":" + json(file) + ",\"line\":" + std::to_string(line < 0 ? 0 : line);
}

inline void found(const std::string &name, const std::string &key, const char *file, long line) {
    send("{\"found\":{\"id\":" + json(name) + ",\"function\":" + json(key) + "," +
         place(file, line) + "}}");
}

inline void end_listing() {
    send("{\"end\":true}");
    _exit(0);
}

inline void start(const std::string &key) {
    is_in_other_test = key != wanted;
    has_started |= !is_in_other_test;
    send(is_in_other_test ? "\"other\"" : "\"start\"");
}

// `kind` is that of a TestFailure. With no file, the failure has no place.
inline void fail(const std::string &kind, const std::string &text, const char *file, long line) {
    static int failures;
    if (is_in_other_test || ++failures > MOST_FAILURES) return;
    send("{\"failed\":{\"kind\":" + json(kind) + ",\"name\":\"an exception\",\"text\":" +
         json(text) + ",\"frames\":[" + (file ? "{" + place(file, line) + "}" : "") + "]}}");
}

inline void end(bool has_passed) {
    if (!is_in_other_test) send(has_passed ? "{\"end\":true}" : "{\"end\":false}");
    is_in_other_test = false;
}

// A claim that is false, and the same with the values in it.
inline std::string expected(const std::string &claim, const std::string &values) {
    if (values.empty() || values == claim) return "expected " + claim;
    bool is_long = claim.size() + values.size() > LONGEST_SENTENCE || values.find('\n') < values.size();
    return "expected " + claim + (is_long ? ", but got the values below\n" : ", but got ") + values;
}

}  // namespace fairmark
