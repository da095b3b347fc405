# Third-party libraries, linked statically: every shared library adds to each run's start-up.
find_package(PkgConfig REQUIRED)
find_program(LLVM_CONFIG llvm-config-22 REQUIRED)

function(llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${variable} ${output} PARENT_SCOPE)
endfunction()

function(dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE;LINK")
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${arg_INCLUDE})
  target_link_libraries(${name} INTERFACE ${arg_LINK})
endfunction()

llvm_config(LLVM_VERSION --version)
llvm_config(LLVM_INCLUDE_DIR --includedir)
llvm_config(LLVM_BIN_DIR --bindir)
llvm_config(LLVM_LIBRARIES --link-static --libfiles orcjit native passes irreader bitreader
            bitwriter linker)
llvm_config(LLVM_SHARED_LIBRARY --link-shared --libfiles)
pkg_check_modules(GLIB REQUIRED glib-2.0)

dependency(glib INCLUDE ${GLIB_INCLUDE_DIRS} LINK -l:libglib-2.0.a -l:libpcre2-8.a m)
dependency(jansson LINK -l:libjansson.a)
dependency(xxhash LINK -l:libxxhash.a)
dependency(llvm INCLUDE ${LLVM_INCLUDE_DIR} LINK ${LLVM_LIBRARIES} -l:libstdc++.a -l:libz.a
           -l:libzstd.a m)
dependency(liblinear LINK -l:liblinear.a -l:libblas.a -l:libstdc++.a m)
# libgcc_s comes first so that exceptions never bind to libunwind's own _Unwind_* functions.
dependency(unwind LINK gcc_s -l:libunwind-x86_64.a -l:libunwind.a -l:liblzma.a)

# Routines that compiled code may call and no shared library has.
execute_process(COMMAND ${LLVM_BIN_DIR}/clang --rtlib=compiler-rt --print-libgcc-file-name
                OUTPUT_VARIABLE COMPILER_RT OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
dependency(guest_support LINK ${COMPILER_RT} -l:libatomic.a)
