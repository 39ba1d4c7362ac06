if(NOT ACL_BUILD_STUB)
  return()
endif()

acl_add_test(test_spirv SOURCES modules.cpp spirv_test.cpp origins_test.cpp
             LIBRARIES acl_test_support acl_formats)
