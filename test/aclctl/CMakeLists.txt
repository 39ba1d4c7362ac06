if(NOT TARGET acl_test_support OR NOT TARGET aclctl)
  return()
endif()

add_library(mmd_flawed MODULE flawed_mmd.c)
acl_product_target(mmd_flawed)
set_target_properties(mmd_flawed PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(mmd_flawed PRIVATE STUB_LIBRARY="$<TARGET_FILE:acl_mmd_stub>")
target_link_libraries(mmd_flawed PRIVATE -Wl,--no-as-needed acl_mmd_stub ${CMAKE_DL_LIBS})

acl_add_test(aclctl_test
  SOURCES tool.cpp command_line_test.cpp file_test.cpp report_test.cpp board_test.cpp
          check_mmd_test.cpp damaged_image_test.cpp
  LIBRARIES acl_test_support acl_formats ${ACL_CJSON_LIBRARY})
target_compile_definitions(aclctl_test PRIVATE FLAWED_LIBRARY="$<TARGET_FILE:mmd_flawed>"
                                               STUB_LIBRARY="$<TARGET_FILE:acl_mmd_stub>")
add_dependencies(aclctl_test aclctl mmd_flawed)
