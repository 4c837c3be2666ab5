/* Answers one function case for a C file, as docs/functions.md describes.
 *
 * The harness writes a second file, which includes the student's and then call.h, and defines
 * `fairmark_call` for one function. Only this file includes headers, so the student's names and
 * macros can clash with none. Their `main` is left as it is: the call is made before it starts, or
 * once it has ended.
 *
 * The arguments come in the request's file as plain text, in order: a number, a count and that
 * many numbers, or a length, a space and that many bytes. */

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "fairmark-call.h"

/* Zeros after an array or a string: room to append, and an end for those who look for one. */
#define SPARE 1024

#ifdef _WIN32
#define NOWHERE "NUL"
#else
#define NOWHERE "/dev/null"
#endif

static FILE *request, *answer;

static void need(int success)
{
    if (!success) {
        perror("cannot make the call");
        _Exit(125);
    }
}

long long fairmark_read_integer(void)
{
    long long number;
    need(fscanf(request, "%lld", &number) == 1);
    return number;
}

double fairmark_read_real(void)
{
    double number;
    need(fscanf(request, "%lf", &number) == 1);
    return number;
}

void *fairmark_array(long long count, int size)
{
    void *items = calloc(count + SPARE, size);
    need(items != NULL);
    return items;
}

char *fairmark_read_string(void)
{
    size_t length = fairmark_read_integer();
    char *text = fairmark_array(length, 1);
    need(fgetc(request) == ' ' && fread(text, 1, length, request) == length);
    return text;
}

void fairmark_write(const char *json)
{
    fputs(json, answer);
}

void fairmark_write_signed(long long number)
{
    fprintf(answer, "%lld", number);
}

void fairmark_write_unsigned(unsigned long long number)
{
    fprintf(answer, "%llu", number);
}

void fairmark_write_double(double number)
{
    fprintf(answer, "{\"float\": \"%.17g\"}", number);
}

/* With the fewest digits that name it, so that 0.1f is 0.1. */
void fairmark_write_float(float number)
{
    char text[32];
    for (int digits = FLT_DIG; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtof(text, NULL) == number)
            break;
    }
    fprintf(answer, "{\"float\": \"%s\"}", text);
}

void fairmark_write_string(const char *text)
{
    if (text == NULL) {
        fairmark_write("null");
        return;
    }
    fputc('"', answer);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(answer, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    fputc('"', answer);
}

void fairmark_write_char(char letter)
{
    char text[] = {letter, '\0'};
    fairmark_write_string(text);
}

static void make_call(void)
{
    fairmark_call();
    need(fflush(NULL) == 0);
    _Exit(0);
}

__attribute__((constructor)) static void start(void)
{
    request = fopen(getenv("FAIRMARK_CALL"), "rb");
    answer = fopen(getenv("FAIRMARK_ANSWER"), "wb");
    /* A print in a function that loops a million times must not fail the call. */
    need(request && answer && freopen(NOWHERE, "w", stdout) && freopen(NOWHERE, "w", stderr));
    int after_main = fairmark_read_integer();
    if (after_main)
        atexit(make_call);
    else
        make_call();
}
