#include "driver/board.h"

#include "base/settings.h"

#include <stdio.h>
#include <string.h>

static acl_board_package *open_package(const aclc_options *options)
{
    const char *root = options->board_package;
    if (!root)
        root = acl_setting_text("ACL_STUB_BOARD_PACKAGE");
    acl_board_package *package = NULL;
    acl_error error;
    if (acl_board_package_open(root ? root : aclc_data_path("boards/stub"), &package, &error))
        return package;
    aclc_error("%s", error.text);
    return NULL;
}

acl_board_variant *aclc_open_board(const aclc_options *options)
{
    acl_board_package *package = open_package(options);
    if (!package)
        return NULL;
    const char *name = options->board;
    if (name && options->board_is_a_wish &&
        !aclc_is_among(name, (const char *const *)package->variants, package->variant_count)) {
        aclc_note("there is no board '%s'; compiling for '%s'", name, package->default_variant);
        name = NULL;
    }
    acl_board_variant *variant = NULL;
    acl_error error;
    if (!acl_board_variant_open(package, name, &variant, &error))
        aclc_error("%s", error.text);
    acl_board_package_free(package);
    return variant;
}

bool aclc_list_boards(const aclc_options *options)
{
    acl_board_package *package = open_package(options);
    if (!package)
        return false;
    puts("Board list:");
    for (size_t i = 0; i < package->variant_count; i++) {
        const char *name = package->variants[i];
        printf("  %s%s\n     Board Package: %s\n\n", name,
               strcmp(name, package->default_variant) == 0 ? " (default)" : "", package->root);
    }
    acl_board_package_free(package);
    return true;
}

static void separate_banks(acl_design *design, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < design->memory_count; i++) {
        acl_design_memory *memory = &design->memories[i];
        if (strcasecmp(name, "default") == 0 || strcmp(name, memory->name) == 0) {
            memory->interleaved = memory->bank_count == 1;
            found = true;
        }
    }
    if (!found)
        aclc_warning("-no-interleaving: board %s has no memory named '%s'", design->board, name);
}

acl_design *aclc_start_design(const aclc_options *options, const acl_board_variant *variant)
{
    acl_design *design = acl_design_create();
    acl_error error = {"out of memory"};
    if (!design || !acl_board_variant_fill_design(variant, design, &error)) {
        aclc_error("%s", error.text);
        acl_design_free(design);
        return NULL;
    }
    for (size_t i = 0; i < options->not_interleaved.count; i++)
        separate_banks(design, options->not_interleaved.items[i]);
    return design;
}
