if(NOT ACL_BUILD_STUB)
  return()
endif()

acl_static_library(acl_stub_format format/*.c)
target_include_directories(acl_stub_format PUBLIC format)
target_link_libraries(acl_stub_format PUBLIC acl_base ZLIB::ZLIB)

file(GLOB_RECURSE package_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/board CONFIGURE_DEPENDS board/*)
foreach(file ${package_files})
  configure_file(board/${file} ${ACL_SHARE_DIR}/boards/stub/${file} COPYONLY)
endforeach()
file(GENERATE OUTPUT ${ACL_SHARE_DIR}/fcd/stub.fcd
     CONTENT "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libacl_mmd_stub.so\n")
