acl_static_library(acl_board *.c)
target_link_libraries(acl_board PUBLIC acl_formats acl_base ${CMAKE_DL_LIBS})
