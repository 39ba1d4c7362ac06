# A user's project. It takes aclrt from ACLRT_GIT_URL, or else from an installation, and builds the
# device globals example, a copy of which is in the folder EXAMPLES.
cmake_minimum_required(VERSION 3.20)
project(consumer C)

if(ACLRT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(aclrt GIT_REPOSITORY "${ACLRT_GIT_URL}" GIT_TAG "${ACLRT_GIT_TAG}")
  FetchContent_MakeAvailable(aclrt)
else()
  find_package(aclrt REQUIRED)
endif()
find_package(OpenCL REQUIRED)

add_executable(host "${EXAMPLES}/device_globals/device_globals.c" "${EXAMPLES}/common/host.c")
target_include_directories(host PRIVATE "${EXAMPLES}/common")
target_compile_definitions(host PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(host PRIVATE aclrt::headers OpenCL::OpenCL)

acl_add_image(counter SOURCES "${EXAMPLES}/device_globals/counter.cl" BOARD stub
              OPTIONS "-DINIT_MODE=\"reset\"" OUTPUT images/counter.aocx)
acl_add_image(named SOURCES named.cl)

enable_testing()
add_test(NAME image COMMAND aclrt::aclctl run --stub --
         $<TARGET_FILE:host> $<TARGET_PROPERTY:counter,ACL_IMAGE>)
add_test(NAME demo COMMAND aclrt::aclctl run --stub --
         "${EXAMPLES}/device_globals/run.sh" $<TARGET_FILE:host>)
set_tests_properties(image demo PROPERTIES TIMEOUT 120)
