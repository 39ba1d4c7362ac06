/* Keeps freed allocations alive for launches that may reach them indirectly.
 *
 * Launches that see the same table share an epoch. A freed allocation is left to the newest epoch
 * that saw it. When an epoch's last launch ends, it passes each allocation on to the epoch before
 * it, if that one saw it too, and otherwise releases it. */
#include "acl_usm.h"

#include <stdlib.h>

typedef struct acl_usm_epoch {
    acl_list link;
    uint64_t serial; /* the table's count of changes when it began */
    size_t launches;
    acl_list bequests; /* allocations, by the link of their destruction task */
} acl_usm_epoch;

/* NULL for the head of the list. */
static acl_usm_epoch *epoch_at(const acl_list *epochs, acl_list *link)
{
    return link == epochs ? NULL : ACL_CONTAINER(link, acl_usm_epoch, link);
}

static acl_usm_epoch *join_current_epoch(acl_usm_table *table, size_t kind)
{
    acl_list *epochs = &table->epochs[kind];
    acl_usm_epoch *epoch = epoch_at(epochs, epochs->previous);
    if (!epoch || epoch->serial != table->changes) {
        epoch = table->spares[kind] ? table->spares[kind] : malloc(sizeof *epoch);
        table->spares[kind] = NULL;
        if (!epoch)
            return NULL;
        *epoch = (acl_usm_epoch){.serial = table->changes};
        acl_list_init(&epoch->bequests);
        acl_list_append(epochs, &epoch->link);
    }
    epoch->launches++;
    return epoch;
}

bool acl_usm_hold_all(acl_usm_table *table, unsigned kinds, acl_usm_hold *out_hold)
{
    *out_hold = (acl_usm_hold){0};
    if (!kinds || atomic_load_explicit(&table->count, memory_order_relaxed) == 0)
        return true;
    bool held = true;
    pthread_mutex_lock(&table->lock);
    for (size_t kind = 0; held && kind < ACL_INDIRECT_KINDS; kind++) {
        if (kinds & (1U << kind)) {
            out_hold->epochs[kind] = join_current_epoch(table, kind);
            held = out_hold->epochs[kind] != NULL;
        }
    }
    pthread_mutex_unlock(&table->lock);
    return held;
}

static bool leave_to(acl_usm_epoch *epoch, acl_mem *mem)
{
    if (!epoch || epoch->serial < mem->born)
        return false;
    acl_list_append(&epoch->bequests, &mem->destruction.link);
    return true;
}

bool acl_usm_bequeath(acl_usm_table *table, acl_mem *mem)
{
    if (mem->type == ACL_MEM_SVM)
        return false;
    const acl_indirect_kind kind = mem->type == ACL_MEM_USM_HOST     ? ACL_INDIRECT_HOST
                                   : mem->type == ACL_MEM_USM_DEVICE ? ACL_INDIRECT_DEVICE
                                                                     : ACL_INDIRECT_SHARED;
    acl_list *epochs = &table->epochs[kind];
    return leave_to(epoch_at(epochs, epochs->previous), mem);
}

static void end_epoch(acl_usm_table *table, size_t kind, acl_usm_epoch *epoch, acl_list *unwanted)
{
    acl_usm_epoch *heir = epoch_at(&table->epochs[kind], epoch->link.previous);
    for (acl_list *link; (link = acl_list_pop(&epoch->bequests));) {
        if (!leave_to(heir, ACL_CONTAINER(link, acl_mem, destruction.link)))
            acl_list_append(unwanted, link);
    }
    acl_list_remove(&epoch->link);
    free(table->spares[kind]);
    table->spares[kind] = epoch;
}

void acl_usm_let_go(acl_usm_table *table, acl_usm_hold *hold)
{
    if (!hold->epochs[ACL_INDIRECT_HOST] && !hold->epochs[ACL_INDIRECT_DEVICE] &&
        !hold->epochs[ACL_INDIRECT_SHARED])
        return;
    acl_list unwanted;
    acl_list_init(&unwanted);
    pthread_mutex_lock(&table->lock);
    for (size_t kind = 0; kind < ACL_INDIRECT_KINDS; kind++) {
        if (hold->epochs[kind] && --hold->epochs[kind]->launches == 0)
            end_epoch(table, kind, hold->epochs[kind], &unwanted);
    }
    pthread_mutex_unlock(&table->lock);
    for (acl_list *link; (link = acl_list_pop(&unwanted));)
        acl_mem_release_quietly(ACL_CONTAINER(link, acl_mem, destruction.link));
}

void acl_usm_forget_epochs(acl_usm_table *table)
{
    for (size_t kind = 0; kind < ACL_INDIRECT_KINDS; kind++)
        free(table->spares[kind]);
}
