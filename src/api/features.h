/* The extensions and languages that the platform and its devices advertise. What a kernel may use
 * depends on whether the board's package has a compiler that the runtime can run. */
#ifndef ACL_API_FEATURES_H
#define ACL_API_FEATURES_H

#include "api/query.h"

#define ACL_OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)
#define ACL_OPENCL_VERSION_TEXT "OpenCL 3.0 aclrt " ACL_VERSION_TEXT

typedef enum acl_feature_list {
    ACL_EXTENSIONS,
    ACL_C_VERSIONS,
    ACL_C_FEATURES,
    ACL_INTERMEDIATE_LANGUAGES,
} acl_feature_list;

bool acl_device_has_compiler(const acl_device *device);
bool acl_context_has(const acl_context *context, bool (*is_present)(const acl_device *device));

/* With no device, these answer with what every device has. */

/* An array of cl_name_version. */
cl_int acl_answer_features(const acl_query *query, acl_feature_list list, const acl_device *device);
/* Names joined by spaces. */
cl_int acl_answer_feature_names(const acl_query *query, acl_feature_list list,
                                const acl_device *device);

#endif
