if(NOT ACL_BUILD_STUB)
  return()
endif()

acl_add_test(test_builtins SOURCES evaluate.cpp inputs.cpp math.cpp data.cpp cooperation.cpp
                                   completeness.cpp LIBRARIES acl_test_support)
