#include "board/claim.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/sha256.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process that only lists devices holds each board for a moment. */
#define PATIENCE (250 * ACL_MILLISECOND)
#define RETRY_PERIOD (5 * ACL_MILLISECOND)

/* Every user must come to the same answer, root included. */
static const char *shared_folder(void)
{
    struct stat status;
    return stat("/run/lock", &status) == 0 && (status.st_mode & S_IWOTH) ? "/run/lock" : "/tmp";
}

/* Two installations of one library reach the same board, so its folder and version do not count. */
static acl_digest digest_of(const acl_board_identity *board)
{
    if (board->traits.lock_name)
        return acl_sha256_of(board->traits.lock_name, strlen(board->traits.lock_name));
    const char *slash = strrchr(board->library_path, '/');
    const char *library = slash ? slash + 1 : board->library_path;
    acl_sha256 hash;
    acl_sha256_begin(&hash);
    acl_sha256_add(&hash, library, strcspn(library, "."));
    acl_sha256_add(&hash, "/", 1);
    acl_sha256_add(&hash, board->name, strlen(board->name));
    return acl_sha256_end(&hash);
}

/* In a sticky folder O_CREAT is refused on another user's file, so a plain open comes first. */
static int open_lock_file(const char *path)
{
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    int file = open(path, flags);
    if (file >= 0 || errno != ENOENT)
        return file;
    file = open(path, flags | O_CREAT | O_EXCL, 0666);
    if (file < 0)
        return errno == EEXIST ? open(path, flags) : file;
    fchmod(file, 0666); /* whatever the umask, the next user must be able to lock it */
    return file;
}

static bool name_holder(int file, acl_error *error)
{
    struct flock holder = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(file, F_GETLK, &holder) == 0 && holder.l_type != F_UNLCK && holder.l_pid > 0)
        return acl_error_set(error, "it is in use by process %ld", (long)holder.l_pid);
    return acl_error_set(error, "it is in use by another process");
}

static bool lock_file(int file, const char *path, acl_error *error)
{
    const struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    const uint64_t deadline = acl_now() + PATIENCE;
    while (fcntl(file, F_SETLK, &whole) != 0) {
        if (errno != EACCES && errno != EAGAIN)
            return acl_error_set(error, "cannot lock %s: %m; set ACL_LOCK_DIR", path);
        if (acl_now() > deadline)
            return name_holder(file, error);
        acl_sleep(RETRY_PERIOD);
    }
    return true;
}

bool acl_claim_take(const acl_board_identity *board, int *out_claim, acl_error *error)
{
    *out_claim = ACL_NO_CLAIM;
    if (board->traits.lock_name && board->traits.lock_name[0] == '\0')
        return true;

    const acl_digest digest = digest_of(board);
    char name[ACL_DIGEST_TEXT_SIZE];
    acl_digest_format(&digest, name);
    const char *chosen = acl_setting_text("ACL_LOCK_DIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/aclrt-%.24s.lock", chosen ? chosen : shared_folder(), name);

    const int file = open_lock_file(path);
    if (file < 0 && !chosen && errno == EROFS) {
        acl_debug("board %s is used without a lock: %s: %m", board->name, path);
        return true;
    }
    if (file < 0)
        return acl_error_set(error, "cannot open its lock %s: %m; set ACL_LOCK_DIR", path);
    if (!lock_file(file, path, error)) {
        close(file);
        return false;
    }
    *out_claim = file;
    return true;
}

/* The file stays: removing it would let two processes lock two different files of one name. */
void acl_claim_drop(int claim)
{
    if (claim != ACL_NO_CLAIM)
        close(claim);
}
