if(NOT ACL_BUILD_STUB)
  return()
endif()

find_program(ACL_LLVM_CONFIG NAMES llvm-config-15 REQUIRED)
find_program(ACL_CLANG NAMES clang-15 REQUIRED)
foreach(query includedir libdir bindir)
  execute_process(COMMAND ${ACL_LLVM_CONFIG} --${query} OUTPUT_VARIABLE ACL_LLVM_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(ACL_LLVM_LIBRARY NAMES LLVM-15 HINTS ${ACL_LLVM_libdir} REQUIRED)

acl_static_library(aclc_core *.c spirv/*.c)
target_include_directories(aclc_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(aclc_core SYSTEM PUBLIC ${ACL_LLVM_includedir})
target_link_libraries(aclc_core PUBLIC ${ACL_LLVM_LIBRARY})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/builtins/CMakeLists.txt)
  add_subdirectory(builtins)
endif()
