# The small parts that need no device.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
acl_add_test(base_test SOURCES ${sources} LIBRARIES acl_core)
