#include "output.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    const char *tool_name;
    cJSON *result;
    FILE *json; /* NULL when text is wanted */
} output = {.tool_name = "aclctl"};

void *ctl_allocated(void *pointer)
{
    if (!pointer) {
        fprintf(stderr, "%s: out of memory\n", output.tool_name);
        exit(CTL_FAILED);
    }
    return pointer;
}

static void *allocate(size_t size)
{
    return ctl_allocated(malloc(size));
}

static char *format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return ctl_allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *ctl_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

/* Board libraries and vendors' scripts print on stdout, which would spoil the JSON. */
static FILE *take_over_stdout(void)
{
    const int file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (file < 0)
        return stdout;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return ctl_allocated(fdopen(file, "w"));
}

void ctl_output_begin(const char *tool_name, bool json)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    output.tool_name = tool_name;
    output.result = cJSON_CreateObject();
    output.json = json ? take_over_stdout() : NULL;
}

ctl_status ctl_output_end(ctl_status status)
{
    FILE *stream = output.json ? output.json : stdout;
    if (output.json) {
        char *text = ctl_allocated(cJSON_Print(output.result));
        fprintf(stream, "%s\n", text);
        free(text);
    }
    cJSON_Delete(output.result);
    output.result = NULL;
    if (fflush(stream) == 0 && !ferror(stream))
        return status;
    fprintf(stderr, "%s: cannot write the output: %m\n", output.tool_name);
    return CTL_FAILED;
}

const char *ctl_tool_name(void)
{
    return output.tool_name;
}

bool ctl_wants_json(void)
{
    return output.json != NULL;
}

/* The bytes in the well-formed UTF-8 character at `text`, or 0. */
static size_t character_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

static char *make_utf8(char *text)
{
    for (char *at = text; *at; at += character_length(at)) {
        if (character_length(at) == 0)
            *at = '?';
    }
    return text;
}

static char *make_printable(char *text)
{
    for (char *at = text; *at; at++) {
        if (((unsigned char)*at < ' ' && *at != '\n') || *at == '\x7f')
            *at = '?';
    }
    return text;
}

void ctl_say(const char *format, ...)
{
    if (output.json)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    fputs(make_printable(text), stdout);
    free(text);
}

void ctl_say_bytes(const void *bytes, size_t size)
{
    if (!output.json && size > 0)
        fwrite(bytes, 1, size, stdout);
}

void ctl_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", output.tool_name, make_printable(text));
    free(text);
}

ctl_status ctl_fail(ctl_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    ctl_note("%s", text);
    if (!cJSON_HasObjectItem(output.result, "error"))
        ctl_add_text(output.result, "error", text);
    free(text);
    return status;
}

ctl_phrase ctl_size_phrase(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    ctl_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.4g %s", value, units[unit]);
    return phrase;
}

ctl_phrase ctl_time_phrase(double seconds)
{
    ctl_phrase phrase;
    if (seconds >= 1)
        snprintf(phrase.text, sizeof phrase.text, "%.2f s", seconds);
    else if (seconds >= 1e-3)
        snprintf(phrase.text, sizeof phrase.text, "%.2f ms", seconds * 1e3);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.2f us", seconds * 1e6);
    return phrase;
}

ctl_phrase ctl_count_phrase(uint64_t count, const char *noun)
{
    ctl_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " %s%s", count, noun,
             count == 1 ? "" : "s");
    return phrase;
}

cJSON *ctl_result(void)
{
    return output.result;
}

static cJSON *add(cJSON *parent, const char *key, cJSON *item)
{
    if (key)
        cJSON_AddItemToObject(parent, key, item);
    else
        cJSON_AddItemToArray(parent, item);
    return item;
}

cJSON *ctl_add_object(cJSON *parent, const char *key)
{
    return add(parent, key, cJSON_CreateObject());
}

cJSON *ctl_add_array(cJSON *parent, const char *key)
{
    return add(parent, key, cJSON_CreateArray());
}

void ctl_add_text(cJSON *parent, const char *key, const char *text)
{
    cJSON *item = add(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
    if (text)
        make_utf8(item->valuestring);
}

void ctl_add_count(cJSON *parent, const char *key, uint64_t value)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    add(parent, key, cJSON_CreateRaw(digits));
}

void ctl_add_number(cJSON *parent, const char *key, double value)
{
    add(parent, key, cJSON_CreateNumber(value));
}

void ctl_add_flag(cJSON *parent, const char *key, bool value)
{
    add(parent, key, cJSON_CreateBool(value));
}
