#include "frontend/text.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *from_utf16(aclc_bytes bytes)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = bytes.size * 2;
    char *text = aclc_allocate(room + 1, 1);
    char *in = (char *)bytes.data;
    char *out = text;
    bool converted = iconv(converter, &in, &bytes.size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return converted ? text : NULL;
}

const char *aclc_decode_text(aclc_bytes bytes, const char *name)
{
    const char *text = bytes.data;
    size_t length = strlen(text);
    while (bytes.size > length && text[bytes.size - 1] == '\0' && (unsigned char)*text < 0xfe)
        bytes.size--;
    if (aclc_starts_with(text, "\xff\xfe") || aclc_starts_with(text, "\xfe\xff"))
        text = from_utf16(bytes);
    else if (length < bytes.size)
        text = NULL;
    else if (aclc_starts_with(text, "\xef\xbb\xbf"))
        text += 3;
    if (!text)
        aclc_error("%s is not OpenCL C text, SPIR-V, an object or a library", name);
    return text;
}

const char *aclc_quote(const char *text)
{
    char *literal = aclc_allocate(strlen(text) + 1, sizeof "\\000");
    char *end = stpcpy(literal, "\"");
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        end += sprintf(end, *byte < ' ' || strchr("\"\\?", *byte) ? "\\%03o" : "%c", *byte);
    *end = '"';
    return literal;
}

const char *aclc_unquote(const char *literal)
{
    char *text = aclc_allocate(strlen(literal), 1);
    char *end = text;
    for (const char *next = literal + 1; *next && *next != '"'; next++) {
        if (*next != '\\' || !next[1]) {
            *end++ = *next;
        } else if (strspn(++next, "01234567") >= 3) {
            *end++ = (char)strtoul(aclc_copy_text(next, 3), NULL, 8);
            next += 2;
        } else {
            *end++ = (char)(*next == 'n' ? '\n' : *next == 't' ? '\t' : *next);
        }
    }
    return text;
}
