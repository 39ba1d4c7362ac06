# A project that finds and uses the SDK in the ways that hlslib and HPCC_FPGA do: it picks paths out
# of aocl's output, looks for libraries only there, and names a card that is not installed.
cmake_minimum_required(VERSION 3.20)
project(cmake_project CXX)

execute_process(COMMAND aocl compile-config OUTPUT_VARIABLE compile_flags)
execute_process(COMMAND aocl link-config OUTPUT_VARIABLE link_flags)
string(REGEX MATCHALL "-I[^ ]+" includes "${compile_flags}")
string(REGEX MATCHALL "-L[^ \n]+" folders "${link_flags}")
string(REGEX MATCHALL " -l[^ \n]+" libraries "${link_flags}")
list(TRANSFORM includes REPLACE "^-I" "")
list(TRANSFORM folders REPLACE "^-L" "")
list(TRANSFORM libraries REPLACE "^ -l" "")

add_executable(host host.cpp)
target_include_directories(host SYSTEM PRIVATE ${includes})
foreach(name ${libraries})
  find_library(${name}_path ${name} PATHS ${folders} NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(host PRIVATE ${${name}_path})
endforeach()

add_custom_target(image ALL
  aoc -fp-relaxed -fpc -cl-no-signed-zeros -cl-fast-relaxed-math -cl-single-precision-constant
      -no-interleaving=default -board=a10gx ${PROJECT_SOURCE_DIR}/ring.cl -march=emulator
      -emulator-channel-depth-model=strict -o ring.aocx)
