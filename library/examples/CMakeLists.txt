# Builds the example against an installed jitune, with shared and with static LLVM.
cmake_minimum_required(VERSION 3.20)
project(lljit C CXX) # LLVM's static libraries need the C++ linker

find_package(jitune REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${jitune_LLVM_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

add_executable(lljit lljit.c)
target_link_libraries(lljit PRIVATE jitune::jitune LLVM)

llvm_map_components_to_libnames(components orcjit native passes irreader)
add_executable(lljit_static lljit.c)
target_link_libraries(lljit_static PRIVATE jitune::static ${components})
