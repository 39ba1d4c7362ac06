# What other projects see: the aclrt:: targets and acl_add_image(), an installation, and packages.

add_library(aclrt_headers INTERFACE)
set_target_properties(aclrt_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(aclrt_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
add_library(aclrt::headers ALIAS aclrt_headers)
foreach(target aclrt aclctl aclc)
  if(TARGET ${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      add_executable(aclrt::${target} ALIAS ${target})
    else()
      add_library(aclrt::${target} ALIAS ${target})
    endif()
  endif()
endforeach()
include(${PROJECT_SOURCE_DIR}/cmake/AddImage.cmake)

# A project that takes this one as a subfolder has an installation and packages of its own.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(Install.cmake)
  include(Debian.cmake)
endif()
