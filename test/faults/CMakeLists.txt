if(NOT TARGET acl_e2e_support)
  return()
endif()

add_library(acl_fault_support STATIC fault_test.cpp)
target_link_libraries(acl_fault_support PUBLIC acl_e2e_support PRIVATE acl_formats)

# Faults, which must be survived however the board calls back.
acl_add_test(faults LIBRARIES acl_fault_support SOURCES
  kernel_fault_test.cpp model_test.cpp programming_fault_test.cpp sweep_test.cpp
  transfer_fault_test.cpp)

foreach(profile signal ofs)
  add_test(NAME faults_${profile} COMMAND faults)
  set_tests_properties(faults_${profile} PROPERTIES TIMEOUT 180 DEPENDS faults
                                                    ENVIRONMENT ACL_STUB_PROFILE=${profile})
endforeach()

# Tests that choose their own kind of board, or wait for one of the runtime's time limits.
acl_add_test(board_kinds LIBRARIES acl_fault_support SOURCES
  availability_test.cpp call_count_test.cpp control_test.cpp kind_test.cpp library_test.cpp
  memory_test.cpp process_test.cpp)
