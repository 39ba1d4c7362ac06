# acl_add_image(NAME SOURCES file... [BOARD variant] [OUTPUT file] [OPTIONS flag...]
#               [DEPENDS file...] [COMPILER program])
#
# Adds a target that compiles OpenCL C into an image, by default NAME.aocx in the current build
# folder. The target's ACL_IMAGE property holds the path. COMPILER replaces aclc by a program that
# takes the same flags, such as Intel's aoc; DEPENDS must then name the files that are included.

cmake_policy(VERSION 3.20)

function(acl_add_image name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "BOARD;OUTPUT;COMPILER" "SOURCES;OPTIONS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_SOURCES)
    message(FATAL_ERROR "acl_add_image(${name}): list the kernel files after SOURCES")
  endif()
  if(NOT ARG_COMPILER AND NOT TARGET aclrt::aclc)
    message(FATAL_ERROR "acl_add_image(${name}): this aclrt has no compiler. Install aclrt-stub, "
                        "build with ACL_BUILD_STUB=ON, or name another with COMPILER.")
  endif()
  if(NOT ARG_OUTPUT)
    set(ARG_OUTPUT ${name}.aocx)
  endif()
  if(ARG_BOARD)
    list(APPEND ARG_OPTIONS -board=${ARG_BOARD})
  endif()
  get_filename_component(image "${ARG_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(folder "${image}" DIRECTORY)

  set(track_includes "")
  if(NOT ARG_COMPILER)
    set(ARG_COMPILER aclrt::aclc)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}")
    list(APPEND ARG_DEPENDS aclrt::aclc)
    list(APPEND ARG_OPTIONS -MF "${stem}.includes")
    set(track_includes
        COMMAND "${CMAKE_COMMAND}" "-DIMAGE=${image}" "-DLIST=${stem}.includes" "-DDEPFILE=${stem}.d"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteDepfile.cmake"
        DEPFILE "${stem}.d")
  endif()

  add_custom_command(OUTPUT "${image}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${ARG_COMPILER}" ${ARG_OPTIONS} ${ARG_SOURCES} -o "${image}"
    ${track_includes}
    DEPENDS ${ARG_SOURCES} ${ARG_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling image ${ARG_OUTPUT}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${image}")
  set_target_properties(${name} PROPERTIES ACL_IMAGE "${image}")
endfunction()
