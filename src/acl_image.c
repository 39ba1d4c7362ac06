#include "acl_image.h"

#include "acl_autodiscovery.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *acl_image_allocate_bytes(size_t size)
{
    return acl_allocate_for_transfers(size);
}

static bool section_is(const acl_section *section, const char *text)
{
    return section->size == strlen(text) && memcmp(section->data, text, section->size) == 0;
}

static bool read_type(acl_image *image, acl_error *error)
{
    const acl_section *type = acl_container_find(&image->container, ACL_SECTION_BINARY_TYPE);
    if (!type || section_is(type, "executable"))
        image->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    else if (section_is(type, "object"))
        image->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    else if (section_is(type, "library"))
        image->type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
    else
        return acl_error_set(error, "section %s names no known type", ACL_SECTION_BINARY_TYPE);
    return true;
}

static bool read_design(acl_image *image, acl_error *error)
{
    if (image->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return true;
    const acl_section *text =
        acl_container_require(&image->container, ACL_SECTION_AUTODISCOVERY, error);
    return text && acl_autodiscovery_parse(text->data, text->size, &image->design, error);
}

cl_int acl_image_adopt(void *bytes, size_t size, acl_image **out_image, acl_error *error)
{
    acl_image *image = calloc(1, sizeof *image);
    if (!image) {
        free(bytes);
        acl_error_set(error, "out of memory");
        return CL_OUT_OF_HOST_MEMORY;
    }
    atomic_init(&image->references, 1);
    image->bytes = bytes;
    image->size = size;
    if (!acl_container_open(&image->container, bytes, size, error) || !read_type(image, error) ||
        !read_design(image, error)) {
        acl_image_release(image);
        return CL_INVALID_BINARY;
    }
    *out_image = image;
    return CL_SUCCESS;
}

acl_image *acl_image_from_design(acl_design *design)
{
    acl_image *image = calloc(1, sizeof *image);
    if (!image) {
        acl_design_free(design);
        return NULL;
    }
    atomic_init(&image->references, 1);
    image->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    image->design = design;
    return image;
}

acl_image *acl_image_retain(acl_image *image)
{
    atomic_fetch_add_explicit(&image->references, 1, memory_order_relaxed);
    return image;
}

void acl_image_release(acl_image *image)
{
    if (!image || atomic_fetch_sub_explicit(&image->references, 1, memory_order_acq_rel) != 1)
        return;
    acl_design_free(image->design);
    acl_container_close(&image->container);
    free(image->bytes);
    free(image);
}
