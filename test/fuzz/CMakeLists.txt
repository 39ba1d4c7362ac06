# Built by scripts/fuzz, with clang.
if(NOT ACL_SANITIZE MATCHES fuzzer)
  return()
endif()

foreach(parser autodiscovery image archive trace)
  add_executable(fuzz_${parser} ${parser}.c)
  acl_product_target(fuzz_${parser})
  target_link_libraries(fuzz_${parser} PRIVATE aclctl_core ZLIB::ZLIB)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
