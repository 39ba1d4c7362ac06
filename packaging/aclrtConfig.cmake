# find_package(aclrt) gives aclrt::headers, aclrt::aclrt, aclrt::aclctl and acl_add_image(); and
# aclrt::aclc if the software board is installed.
include("${CMAKE_CURRENT_LIST_DIR}/aclrtTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/aclrtStubTargets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/AddImage.cmake")
