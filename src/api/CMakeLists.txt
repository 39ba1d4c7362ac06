file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(acl_api OBJECT ${sources})
acl_product_target(acl_api)
target_compile_definitions(acl_api PRIVATE
  CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
  CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS)
# The version script decides what is exported.
set_target_properties(acl_api PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(acl_api PRIVATE -fno-semantic-interposition)

set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(aclrt SHARED $<TARGET_OBJECTS:acl_api>)
target_link_libraries(aclrt PRIVATE acl_core)
set_target_properties(aclrt PROPERTIES LINKER_LANGUAGE C LINK_DEPENDS ${version_script})
# -Bsymbolic-functions: the loader has functions of the same names, which the dispatch table must
# not bind to. nodelete: threads and exit handlers outlive a dlclose.
target_link_options(aclrt PRIVATE "-Wl,--version-script=${version_script}"
                                  -Wl,-Bsymbolic-functions -Wl,-z,nodelete)
if(NOT ACL_SANITIZE)
  target_link_options(aclrt PRIVATE -Wl,--no-undefined)
endif()

file(GENERATE OUTPUT ${ACL_SHARE_DIR}/vendors/aclrt.icd CONTENT "$<TARGET_FILE:aclrt>\n")
