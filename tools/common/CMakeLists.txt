if(NOT ACL_BUILD_STUB AND NOT ACL_BUILD_TOOLS)
  return()
endif()

find_package(EXPAT REQUIRED)

acl_static_library(acl_tools_common *.c)
# Both "board_package.h" and "common/board_package.h" name the header.
target_include_directories(acl_tools_common PUBLIC . ..)
target_link_libraries(acl_tools_common PUBLIC acl_formats PRIVATE EXPAT::EXPAT)
