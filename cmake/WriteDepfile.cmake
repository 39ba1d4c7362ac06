# usage: cmake -DIMAGE=file -DLIST=file -DDEPFILE=file -P WriteDepfile.cmake
# Turns aclc's list of included files, one a line, into a rule that build tools read.

function(append_path path)
  get_filename_component(path "${path}" ABSOLUTE)
  string(REGEX REPLACE "([ #])" "\\\\\\1" path "${path}")
  string(REPLACE "$" "$$" path "${path}")
  set(rule "${rule}${path}" PARENT_SCOPE)
endfunction()

set(rule "")
append_path("${IMAGE}")
string(APPEND rule ":")
file(STRINGS "${LIST}" paths ENCODING UTF-8)
foreach(path IN LISTS paths)
  string(APPEND rule " ")
  append_path("${path}")
endforeach()
file(WRITE "${DEPFILE}" "${rule}\n")
