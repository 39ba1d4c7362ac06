if(NOT ACL_BUILD_STUB)
  return()
endif()

acl_add_test(test_spirv SOURCES spirv_test.cpp LIBRARIES acl_test_support acl_formats)
