/* What the code that calls a student's function needs from call.c. */

void fairmark_call(void);

long long fairmark_read_integer(void);
double fairmark_read_real(void);
char *fairmark_read_string(void);
void *fairmark_array(long long, int);

void fairmark_write(const char *);
void fairmark_write_signed(long long);
void fairmark_write_unsigned(unsigned long long);
void fairmark_write_float(float);
void fairmark_write_double(double);
void fairmark_write_string(const char *);
void fairmark_write_char(char);

#define FAIRMARK_WRITE(value) \
    (__extension__ _Generic((value), \
        float: fairmark_write_float, \
        double: fairmark_write_double, \
        long double: fairmark_write_double, \
        char: fairmark_write_char, \
        char *: fairmark_write_string, \
        const char *: fairmark_write_string, \
        unsigned long: fairmark_write_unsigned, \
        unsigned long long: fairmark_write_unsigned, \
        default: fairmark_write_signed))(value)

#define FAIRMARK_READ_ARRAY(type, name, read) \
    long long name##_count = fairmark_read_integer(); \
    type *name = fairmark_array(name##_count, sizeof(type)); \
    for (long long fairmark_i = 0; fairmark_i < name##_count; fairmark_i++) \
        name[fairmark_i] = read

#define FAIRMARK_WRITE_ARRAY(name) \
    fairmark_write("["); \
    for (long long fairmark_i = 0; fairmark_i < name##_count; fairmark_i++) { \
        fairmark_write(fairmark_i ? "," : ""); \
        FAIRMARK_WRITE(name[fairmark_i]); \
    } \
    fairmark_write("]")

/* A function with no result gives a null pointer, which is written as None. */
#define FAIRMARK_RESULT(call) \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(call), void), \
                          ((call), (const char *)0), (call))

/* An argument of the wrong type must stop the build, and not crash the call. */
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
