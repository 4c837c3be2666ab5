/* What the generated cases need from runtime.c. It includes no header, so that no name of a
 * student's can clash with one. */

#ifdef __cplusplus
extern "C" {
#endif

enum fairmark_kind {
    FAIRMARK_VOID,
    FAIRMARK_SIGNED,
    FAIRMARK_UNSIGNED,
    FAIRMARK_REAL,
    FAIRMARK_CHAR,
    FAIRMARK_STRING,
    FAIRMARK_POINTER,
    FAIRMARK_STRUCT
};

extern void (*const fairmark_cases[])(void);

/* The tag of the next value in the request, which is left to be read. */
char fairmark_next_tag(void);
long long fairmark_read_integer(void);
double fairmark_read_real(void);
char *fairmark_read_string(void);

/* Comes before each argument of a call is read. */
void fairmark_next_argument(void);
/* Zeroed memory that lasts until the process ends, and remembers its number of items. */
void *fairmark_array(long long, int);
/* That number, or -1 for any other address. */
long long fairmark_count(const void *);

/* These add to the members of the JSON object that is sent next. */
void fairmark_write(const char *);
void fairmark_write_text(const char *, long long);
void fairmark_write_scalar(enum fairmark_kind, const void *, int);
void fairmark_write_array(enum fairmark_kind, const void *, int, long long);
const char *fairmark_written(void);
void fairmark_discard(void);
void fairmark_send(void);

#ifdef __cplusplus
}
#endif
