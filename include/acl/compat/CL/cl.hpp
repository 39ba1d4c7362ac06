/* Stands in for the first C++ bindings, which the Intel SDK shipped and Khronos has withdrawn. It
 * is the current bindings, set to the old types for sources, binaries and rectangles. */
#ifndef ACL_COMPAT_CL_HPP
#define ACL_COMPAT_CL_HPP

/* Keeps -pedantic quiet about #include_next. */
#pragma GCC system_header

#if __has_include_next(<CL/cl.hpp>)
#include_next <CL/cl.hpp>
#else

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif
#define CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#define CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#if defined(__CL_ENABLE_EXCEPTIONS) && !defined(CL_HPP_ENABLE_EXCEPTIONS)
#define CL_HPP_ENABLE_EXCEPTIONS
#endif

#include <CL/opencl.hpp>

#endif

#endif
