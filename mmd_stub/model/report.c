#include "model/report.h"

#include "base/file.h"
#include "model/board.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* This may run in a signal handler, where the lock of the stderr stream is out of reach. */
static void print_line(const stub_board *board, const char *kind, const char *format,
                       va_list arguments)
{
    char line[1024];
    const size_t start = (size_t)snprintf(line, sizeof line, "mmd_stub: %s%s%s",
                                          board ? board->name : "", board ? ": " : "", kind);
    vsnprintf(line + start, sizeof line - start, format, arguments);
    const size_t length = strlen(line);
    line[length] = '\n';
    acl_file_write_all(STDERR_FILENO, line, length + 1);
}

void stub_report(const stub_board *board, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(board, "", format, arguments);
    va_end(arguments);
}

bool stub_misuse(stub_board *board, const char *format, ...)
{
    if (board)
        stub_count(&board->counts, STUB_COUNT_MISUSES, 1);
    va_list arguments;
    va_start(arguments, format);
    print_line(board, "misuse: ", format, arguments);
    va_end(arguments);
    return false;
}
