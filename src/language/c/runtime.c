/* Runs one `call` or `repl` case of a C or C++ submission. It is compiled as either language.
 *
 * The harness writes another file, which includes the student's and defines a function for each
 * case. The student's `main` is left as it is: the case runs before it starts, or after it ends.
 * language/compiled/request.rs describes the request, and model/replies.rs what is sent back. */

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "fairmark-runtime.h"

/* Zeros after an array or a string: room to append, and an end for those who look for one. */
#define SPARE 1024

#ifdef _WIN32
#define NOWHERE "NUL"
#else
#define NOWHERE "/dev/null"
#endif

/* A sanitizer reports on stderr. */
#if defined(__SANITIZE_ADDRESS__)
#define HAS_SANITIZER 1
#elif defined(__has_feature)
#define HAS_SANITIZER __has_feature(address_sanitizer)
#else
#define HAS_SANITIZER 0
#endif

static FILE *request, *answer;
static long long case_number, is_repl;

/* For each argument that is still to be read, '1' if a memory check allows it no spare room. */
static const char *exactness = "";
static int is_exact;

static char *members;
static size_t length, capacity;

/* Each array and string that a case was given or shown. A leak check finds them here. */
static struct kept {
    const void *items;
    long long count;
} *kept;
static size_t kept_count;

static void need(int success)
{
    if (!success) {
        perror("cannot run the case");
        _Exit(125);
    }
}

/* Students often write their own `strlen` or `memcpy`, and the linker would hand us theirs. */
static size_t length_of(const char *text)
{
    const volatile char *end = text;
    while (*end)
        end++;
    return end - text;
}

static void copy(void *to, const void *from, size_t size)
{
    while (size-- > 0)
        ((volatile char *)to)[size] = ((const char *)from)[size];
}

static void keep(const void *items, long long count)
{
    int is_full = (kept_count & (kept_count - 1)) == 0;
    if (is_full)
        need((kept = (struct kept *)realloc(kept, (2 * kept_count + 1) * sizeof *kept)) != NULL);
    kept[kept_count].items = items;
    kept[kept_count++].count = count;
}

void fairmark_next_argument(void)
{
    is_exact = *exactness && *exactness++ == '1';
}

static void *fairmark_allocate(long long count, long long room, int size)
{
    void *items = room > 0 ? calloc(room, size) : calloc(1, 1);
    need(items != NULL);
    keep(items, count);
    return items;
}

void *fairmark_array(long long count, int size)
{
    return fairmark_allocate(count, count + (is_exact ? 0 : SPARE), size);
}

long long fairmark_count(const void *items)
{
    /* Arrays are mostly asked for in order, so each search starts where the last one ended. */
    static size_t index;
    for (size_t tried = 0; tried < kept_count; tried++, index = (index + 1) % kept_count)
        if (kept[index].items == items && kept[index].count >= 0)
            return kept[index].count;
    return -1;
}

char fairmark_next_tag(void)
{
    char tag;
    need(fscanf(request, " %c", &tag) == 1 && ungetc(tag, request) != EOF);
    return tag;
}

long long fairmark_read_integer(void)
{
    long long number;
    need(fscanf(request, " %*c %lld", &number) == 1);
    return number;
}

double fairmark_read_real(void)
{
    double number;
    need(fscanf(request, " %*c %lf", &number) == 1);
    return number;
}

char *fairmark_read_string(void)
{
    size_t size = fairmark_read_integer();
    char *text = (char *)fairmark_allocate(size, size + (is_exact ? 1 : SPARE), 1);
    need(fgetc(request) == ' ' && fread(text, 1, size, request) == size);
    return text;
}

void fairmark_write(const char *json)
{
    size_t size = length_of(json);
    if (length + size >= capacity) {
        capacity = 2 * (length + size) + 64;
        need((members = (char *)realloc(members, capacity)) != NULL);
    }
    copy(members + length, json, size);
    length += size;
}

void fairmark_write_text(const char *text, long long size)
{
    char escaped[8];
    fairmark_write("\"");
    for (long long index = 0; index < size; index++) {
        unsigned char c = text[index];
        snprintf(escaped, sizeof escaped, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
        fairmark_write(escaped);
    }
    fairmark_write("\"");
}

static long long read_signed(const void *at, int size)
{
    switch (size) {
    case sizeof(char):
        return *(const signed char *)at;
    case sizeof(short):
        return *(const short *)at;
    case sizeof(int):
        return *(const int *)at;
    default: {
        long long number;
        copy(&number, at, sizeof number);
        return number;
    }
    }
}

/* A float gets the fewest digits that name it, so that 0.1f is 0.1. */
static void format_real(char *text, size_t room, const void *at, int size)
{
    if (size == sizeof(float)) {
        for (int digits = FLT_DIG; digits <= 9; digits++) {
            snprintf(text, room, "%.*g", digits, *(const float *)at);
            if (strtof(text, NULL) == *(const float *)at)
                break;
        }
    } else if (size == sizeof(double)) {
        snprintf(text, room, "%.17g", *(const double *)at);
    } else {
        snprintf(text, room, "%.17g", (double)*(const long double *)at);
    }
}

void fairmark_write_scalar(enum fairmark_kind kind, const void *at, int size)
{
    char text[40];
    const char *pointer = NULL;
    if (kind == FAIRMARK_STRING || kind == FAIRMARK_POINTER) {
        copy(&pointer, at, sizeof pointer);
        keep(pointer, -1);
    }
    if (kind == FAIRMARK_SIGNED) {
        snprintf(text, sizeof text, "%lld", read_signed(at, size));
        fairmark_write(text);
    } else if (kind == FAIRMARK_UNSIGNED) {
        unsigned long long mask = size < 8 ? (1ULL << 8 * size) - 1 : ~0ULL;
        snprintf(text, sizeof text, "%llu", read_signed(at, size) & mask);
        fairmark_write(text);
    } else if (kind == FAIRMARK_REAL) {
        format_real(text, sizeof text, at, size);
        fairmark_write("{\"float\": \"");
        fairmark_write(text);
        fairmark_write("\"}");
    } else if (kind == FAIRMARK_CHAR) {
        fairmark_write_text((const char *)at, *(const char *)at != '\0');
    } else if (kind == FAIRMARK_STRUCT) {
        fairmark_write("{\"object\": \"struct\"}");
    } else if (pointer == NULL) {
        fairmark_write("null");
    } else if (kind == FAIRMARK_STRING) {
        fairmark_write_text(pointer, length_of(pointer));
    } else {
        fairmark_write("{\"object\": \"pointer\"}");
    }
}

void fairmark_write_array(enum fairmark_kind kind, const void *items, int size, long long count)
{
    fairmark_write("[");
    for (long long index = 0; index < count; index++) {
        fairmark_write(index ? "," : "");
        fairmark_write_scalar(kind, (const char *)items + index * size, size);
    }
    fairmark_write("]");
}

const char *fairmark_written(void)
{
    fairmark_write("");
    members[length] = '\0';
    return members;
}

void fairmark_discard(void)
{
    length = 0;
}

void fairmark_send(void)
{
    fprintf(answer, "%s{%s}\n", is_repl ? "\036fairmark\036" : "", fairmark_written());
    need(fflush(NULL) == 0);
    fairmark_discard();
}

static void call_after_main(void)
{
    fairmark_cases[case_number]();
    _Exit(0);
}

/* This file is linked so that it starts last, when the student's global objects are ready. */
__attribute__((constructor)) static void start(void)
{
    need((request = fopen(getenv("FAIRMARK_CALL"), "rb")) != NULL);
    need(sscanf(getenv("FAIRMARK_CASE"), "%lld", &case_number) == 1);
    is_repl = fairmark_read_integer();
    int after_main = fairmark_read_integer();
    if (is_repl) {
        /* With no buffer, what a line printed before it crashed is not lost. */
        answer = stdout;
        need(fflush(stdout) == 0 && setvbuf(stdout, NULL, _IONBF, 0) == 0);
        fairmark_send();
        fairmark_cases[case_number]();
        fairmark_write("\"is_end\": true");
        fairmark_send();
        exit(0);
    }
    /* A print in a function that loops a million times must not fail the call. */
    answer = fopen(getenv("FAIRMARK_ANSWER"), "wb");
    need(answer != NULL);
    if (!getenv("FAIRMARK_DEBUGGING")) {
        need(freopen(NOWHERE, "w", stdout) != NULL);
        need(HAS_SANITIZER || freopen(NOWHERE, "w", stderr));
    }
    /* The generated code already has the function's name and its number of arguments. */
    fairmark_read_string();
    fairmark_read_integer();
    fairmark_read_integer();
    if (getenv("FAIRMARK_EXACT"))
        exactness = getenv("FAIRMARK_EXACT");
    if (after_main) {
        atexit(call_after_main);
    } else {
        fairmark_cases[case_number]();
        exit(0);
    }
}
