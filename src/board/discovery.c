#include "board/discovery.h"

#include "base/log.h"
#include "base/settings.h"
#include "board/fcd.h"
#include "board/internal.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define LEGACY_FCD_FOLDER "/opt/Intel/OpenCL_boards"
#define DEFAULT_FCD_FOLDER "/opt/Intel/OpenCL/Boards"

static void add_mmd(acl_board_list *list, void *handle, const char *path)
{
    for (const acl_library *known = list->libraries; known; known = known->next) {
        if (known->mmd.get_offline_info == dlsym(handle, "aocl_mmd_get_offline_info"))
            return;
    }
    acl_error error;
    acl_library *library = acl_library_create(handle, path, &error);
    if (!library) {
        acl_debug("skipping board library %s: %s", path, error.text);
        return;
    }
    library->next = list->libraries;
    list->libraries = library;
    for (size_t i = 0; i < library->board_names.count; i++) {
        const char *name = library->boards[i].identity.name;
        if (list->count == ACL_MAX_BOARDS) {
            acl_debug("skipping board %s: the limit is %d boards", name, ACL_MAX_BOARDS);
            continue;
        }
        acl_debug("found board %s in %s", name, path);
        list->boards[list->count++] = &library->boards[i];
    }
}

static void load_all(acl_board_list *list, const acl_words *paths)
{
    if (paths->incomplete)
        acl_debug("some board libraries are missed: out of host memory");
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (!handle)
            acl_debug("skipping board library %s: %s", path, dlerror());
        else if (acl_library_is_mmd(handle))
            add_mmd(list, handle, path);
        else /* a later library needs its symbols */
            dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    }
}

/* An MMD that the application linked or preloaded. */
static bool load_linked(acl_board_list *list)
{
    Dl_info origin;
    void *function = dlsym(RTLD_DEFAULT, "aocl_mmd_get_offline_info");
    if (!function || !dladdr(function, &origin))
        return false;
    void *handle = dlopen(origin.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    add_mmd(list, handle ? handle : dlopen(NULL, RTLD_NOW), origin.dli_fname);
    return true;
}

const char *acl_boards_folder(void)
{
    const char *folder = acl_setting_text("ACL_BOARD_VENDOR_PATH");
    return folder ? folder : DEFAULT_FCD_FOLDER;
}

static void load_registered(acl_board_list *list)
{
    acl_words paths = {0};
    acl_fcd_read_folder(LEGACY_FCD_FOLDER, &paths);
    acl_fcd_read_folder(acl_boards_folder(), &paths);
    load_all(list, &paths);
    acl_words_free(&paths);
}

static const char *offline_device(void)
{
    const char *name = acl_setting_text("CL_CONTEXT_OFFLINE_DEVICE_INTELFPGA");
    return name ? name : acl_setting_text("CL_CONTEXT_OFFLINE_DEVICE_ALTERA");
}

/* Whoever asks for a pretend device or for the simulator must not be given a card. */
static void load_libraries(acl_board_list *list, const acl_words *named)
{
    const char *offline = offline_device();
    if (offline && offline[0] != '+') {
        acl_debug("no board is loaded, because the offline device %s was asked for", offline);
    } else if (!offline && (acl_setting_exists("CL_CONTEXT_MPSIM_DEVICE_INTELFPGA") ||
                            acl_setting_exists("INTELFPGA_SIM_DEVICE_SPEC_DIR"))) {
        acl_debug("no board is loaded, because Intel's simulator was asked for");
    } else if (load_linked(list)) {
        acl_debug("using only the board library that the program has loaded");
    } else if (named->count > 0) {
        load_all(list, named);
    } else {
        load_registered(list);
    }
}

static bool word_is(const char *word, size_t length, const char *text)
{
    return strlen(text) == length && memcmp(word, text, length) == 0;
}

/* A word is a board's name, its position, or its position as aocl writes it. */
static acl_board *find_board(const acl_board_list *list, const char *word, size_t length)
{
    for (size_t i = 0; i < list->count; i++) {
        if (word_is(word, length, list->boards[i]->identity.name))
            return list->boards[i];
    }
    for (size_t i = 0; i < list->count; i++) {
        char alias[32];
        snprintf(alias, sizeof alias, "acl%zu", i);
        if (word_is(word, length, alias) || word_is(word, length, alias + strlen("acl")))
            return list->boards[i];
    }
    return NULL;
}

static bool is_listed(const acl_board_list *list, const acl_board *board)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->boards[i] == board)
            return true;
    }
    return false;
}

static void keep_visible(acl_board_list *list, const char *words)
{
    static const char separators[] = ", \t\r\n";
    const acl_board_list all = *list;
    list->count = 0;
    for (words += strspn(words, separators); *words; words += strspn(words, separators)) {
        const size_t length = strcspn(words, separators);
        acl_board *board = find_board(&all, words, length);
        if (!board)
            acl_debug("ACL_VISIBLE_DEVICES: there is no board \"%.*s\" among the %zu found",
                      (int)length, words, all.count);
        else if (!is_listed(list, board))
            list->boards[list->count++] = board;
        words += length;
    }
}

void acl_board_list_fill(acl_board_list *list, const acl_words *named)
{
    load_libraries(list, named);
    if (acl_setting_exists("ACL_VISIBLE_DEVICES")) {
        const char *visible = acl_setting_text("ACL_VISIBLE_DEVICES");
        keep_visible(list, visible ? visible : "");
    }
}

static struct {
    pthread_mutex_t lock;
    bool done;
    acl_words named;
    acl_board_list found;
} discovery = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool acl_boards_add_library(const char *path)
{
    pthread_mutex_lock(&discovery.lock);
    const bool in_time = !discovery.done;
    if (in_time)
        acl_words_add(&discovery.named, "%s", path);
    pthread_mutex_unlock(&discovery.lock);
    return in_time;
}

size_t acl_boards_discover(acl_board *const **out_boards)
{
    pthread_mutex_lock(&discovery.lock);
    if (!discovery.done) {
        acl_board_list_fill(&discovery.found, &discovery.named);
        acl_words_free(&discovery.named);
        discovery.done = true;
    }
    pthread_mutex_unlock(&discovery.lock);
    *out_boards = discovery.found.boards;
    return discovery.found.count;
}
