/* What the user sees: text or one JSON object on stdout, problems on stderr, and an exit status.
 *
 * A command both says its result and adds it to ctl_result(); only the form asked for appears. */
#ifndef ACLCTL_OUTPUT_H
#define ACLCTL_OUTPUT_H

#include "base/error.h"

#include <cjson/cJSON.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ctl_status {
    CTL_OK = 0,
    CTL_FAILED = 1, /* a test, a board or a write */
    CTL_USAGE = 2,
    CTL_BAD_INPUT = 3,
    CTL_NO_BOARD = 4, /* missing, in use, or it does not open */
    CTL_CANNOT_EXECUTE = 126,
    CTL_NOT_FOUND = 127,
} ctl_status;

void ctl_output_begin(const char *tool_name, bool json);
/* Prints the JSON. Returns `status`, or CTL_FAILED if the output could not be written. */
ctl_status ctl_output_end(ctl_status status);
const char *ctl_tool_name(void);
bool ctl_wants_json(void);

/* Names come from files and boards, so control characters other than newlines are shown as '?'. */
void ctl_say(const char *format, ...) ACL_PRINTF(1);
/* Bytes for stdout, exactly as they are. */
void ctl_say_bytes(const void *bytes, size_t size);
/* A line on stderr, in either form. */
void ctl_note(const char *format, ...) ACL_PRINTF(1);
/* A note that is also the result's "error". Returns `status`. */
ctl_status ctl_fail(ctl_status status, const char *format, ...) ACL_PRINTF(2);

/* Ends the tool with a message if an allocation gave NULL. */
void *ctl_allocated(void *pointer);
/* The caller frees the text. */
char *ctl_format(const char *format, ...) ACL_PRINTF(1);

/* Returned by value, so that several can be arguments of one call. */
typedef struct ctl_phrase {
    char text[48];
} ctl_phrase;

/* Such as "1.5 GiB", "12.3 ms" and "2 banks". */
ctl_phrase ctl_size_phrase(uint64_t bytes);
ctl_phrase ctl_time_phrase(double seconds);
ctl_phrase ctl_count_phrase(uint64_t count, const char *noun);

cJSON *ctl_result(void);
/* Each of these adds to an object, or with a NULL key to an array. */
cJSON *ctl_add_object(cJSON *parent, const char *key);
cJSON *ctl_add_array(cJSON *parent, const char *key);
/* NULL becomes null, and a byte that is not UTF-8 becomes '?'. */
void ctl_add_text(cJSON *parent, const char *key, const char *text);
/* Keeps all 64 bits, which a cJSON number would not. */
void ctl_add_count(cJSON *parent, const char *key, uint64_t value);
void ctl_add_number(cJSON *parent, const char *key, double value);
void ctl_add_flag(cJSON *parent, const char *key, bool value);

#endif
