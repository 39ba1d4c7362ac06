/* .fcd files, which register board libraries: one a line, each after those it depends on. */
#ifndef ACL_BOARD_FCD_H
#define ACL_BOARD_FCD_H

#include "base/words.h"

/* Adds what to give dlopen for each line of the folder's files, taken in order of name. Problems go
 * to the debug log. */
void acl_fcd_read_folder(const char *folder, acl_words *libraries);

#endif
