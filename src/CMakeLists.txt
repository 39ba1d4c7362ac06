acl_static_library(acl_base base/*.c)
target_link_libraries(acl_base PUBLIC Threads::Threads)

foreach(part image board)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
