/* Reads arguments and shows values in C. It follows the student's file. */

#include "fairmark-runtime.h"

struct fairmark_void;

/* The class that GCC and Clang give to pointers. Those below it are integers of some kind. */
#define FAIRMARK_POINTER_CLASS 5

#define FAIRMARK_KIND(value) \
    (__extension__ _Generic((value), \
        struct fairmark_void *: FAIRMARK_VOID, \
        float: FAIRMARK_REAL, \
        double: FAIRMARK_REAL, \
        long double: FAIRMARK_REAL, \
        char: FAIRMARK_CHAR, \
        char *: FAIRMARK_STRING, \
        const char *: FAIRMARK_STRING, \
        unsigned char: FAIRMARK_UNSIGNED, \
        unsigned short: FAIRMARK_UNSIGNED, \
        unsigned int: FAIRMARK_UNSIGNED, \
        unsigned long: FAIRMARK_UNSIGNED, \
        unsigned long long: FAIRMARK_UNSIGNED, \
        default: __builtin_classify_type(value) < FAIRMARK_POINTER_CLASS    ? FAIRMARK_SIGNED \
                 : __builtin_classify_type(value) == FAIRMARK_POINTER_CLASS ? FAIRMARK_POINTER \
                                                                            : FAIRMARK_STRUCT))

/* An expression with no value is given one, so that a variable can hold it. */
#define FAIRMARK_VALUE(expression) \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(expression), void), \
                          ((expression), (struct fairmark_void *)0), (expression))

#define FAIRMARK_WRITE(variable) \
    fairmark_write_scalar(FAIRMARK_KIND(variable), (const void *)&variable, sizeof variable)

#define FAIRMARK_WRITE_ARRAY(items, count) \
    fairmark_write_array(FAIRMARK_KIND((items)[0]), items, sizeof (items)[0], count)

#define FAIRMARK_READ_ARRAY(type, name, read) \
    long long name##_count = fairmark_read_integer(); \
    type *name = fairmark_array(name##_count, sizeof(type)); \
    for (long long fairmark_i = 0; fairmark_i < name##_count; fairmark_i++) \
        name[fairmark_i] = read

/* Only an array changes its type on the way into a variable. Anything else gives `other`. */
#define FAIRMARK_IF_ARRAY(expression, then, other) \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(FAIRMARK_VALUE(expression)), \
                                                       __typeof__(fairmark_value)), \
                          other, then)

#define FAIRMARK_SHOW(expression) \
    { \
        __auto_type fairmark_value = FAIRMARK_VALUE(expression); \
        __auto_type fairmark_items = FAIRMARK_IF_ARRAY(expression, fairmark_value, ""); \
        long long fairmark_size = sizeof FAIRMARK_IF_ARRAY(expression, (expression), ""); \
        if (FAIRMARK_KIND(fairmark_value) != FAIRMARK_VOID) { \
            fairmark_write("\"returned\": "); \
            if (FAIRMARK_KIND(fairmark_items) == FAIRMARK_STRING) \
                FAIRMARK_WRITE(fairmark_value); \
            else \
                FAIRMARK_WRITE_ARRAY(fairmark_items, fairmark_size / sizeof *fairmark_items); \
        } \
    }

#pragma GCC diagnostic ignored "-Wunused-value"

/* A missing function or an argument of the wrong type must stop the build, and not crash a case. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
