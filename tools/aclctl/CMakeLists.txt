if(NOT ACL_BUILD_TOOLS)
  return()
endif()

find_path(ACL_CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(ACL_CJSON_LIBRARY cjson REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c check_mmd/*.c)
add_executable(aclctl ${sources})
acl_product_target(aclctl)
target_include_directories(aclctl PRIVATE .)
target_include_directories(aclctl SYSTEM PRIVATE ${ACL_CJSON_INCLUDE_DIR})
target_link_libraries(aclctl PRIVATE acl_board acl_tools_common ${ACL_CJSON_LIBRARY} m)

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK aclctl ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/aocl SYMBOLIC)
# compile-config looks for the headers beside bin/, in a build folder too.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
