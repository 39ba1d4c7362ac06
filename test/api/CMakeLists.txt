if(NOT TARGET acl_test_support)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
acl_add_test(api_test SOURCES ${sources} LIBRARIES acl_test_support)
