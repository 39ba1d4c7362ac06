if(NOT TARGET acl_test_support)
  return()
endif()

acl_add_test(api_test LIBRARIES acl_test_support SOURCES
  api_test.cpp cache_test.cpp context_test.cpp device_test.cpp kernel_test.cpp link_test.cpp
  memory_test.cpp program_test.cpp)

acl_add_test(compiler_process_test LIBRARIES acl_test_process acl_core SOURCES
  compiler_process_test.cpp)
add_dependencies(compiler_process_test aclc)
