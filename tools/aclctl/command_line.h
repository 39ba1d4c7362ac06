/* Reads the command line, and explains it. */
#ifndef ACLCTL_COMMAND_LINE_H
#define ACLCTL_COMMAND_LINE_H

#include "command.h"

/* Reads all of it even after a mistake, so that --json applies to the error too. The caller frees
 * the request's `operands`. */
bool ctl_read_command_line(int count, char **words, ctl_request *out_request, acl_error *error);
/* NULL gives the overview. */
void ctl_say_help(const ctl_command *command);

#endif
