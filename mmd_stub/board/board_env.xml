<?xml version="1.0"?>
<board_env version="20.3" name="stub">
  <hardware dir="hardware" default="stub"/>
  <platform name="linux64">
    <mmdlib>%b/../../../../lib/libacl_mmd_stub.so</mmdlib>
    <linkflags>-L%b/../../../../lib</linkflags>
    <linklibs>-lacl_mmd_stub</linklibs>
  </platform>
</board_env>
