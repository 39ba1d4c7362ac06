# Writes env.sh, which makes a shell use this build folder without installing it.

# The path goes between single quotes.
string(REPLACE "'" "'\\''" ACL_QUOTED_BUILD_DIR "${PROJECT_BINARY_DIR}")
set(ACL_STUB_ENVIRONMENT "")
if(ACL_BUILD_STUB)
  set(ACL_STUB_ENVIRONMENT "export ACL_BOARD_VENDOR_PATH='${ACL_QUOTED_BUILD_DIR}/share/aclrt/fcd'")
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/env.sh @ONLY CONTENT [[
# Source this file to use the tools, the runtime and the software board of this build.
export PATH='@ACL_QUOTED_BUILD_DIR@/bin':"$PATH"
export OCL_ICD_VENDORS='@ACL_QUOTED_BUILD_DIR@/share/aclrt/vendors'
@ACL_STUB_ENVIRONMENT@
]])
