/* Lists and copies out an image's sections. */
#ifndef ACLCTL_EXTRACT_H
#define ACLCTL_EXTRACT_H

#include "input.h"

void ctl_list_sections(const acl_container *container);
/* A NULL `path` is standard output. */
ctl_status ctl_copy_out(const acl_section *section, const char *path);

#endif
