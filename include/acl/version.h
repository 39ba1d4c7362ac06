/* The version of aclrt that these headers belong to. */
#ifndef ACL_VERSION_H
#define ACL_VERSION_H

#define ACL_VERSION_MAJOR 0
#define ACL_VERSION_MINOR 1
#define ACL_VERSION_PATCH 0

#endif
