cmake_minimum_required(VERSION 3.25)
project(jitune VERSION 0.2.0 LANGUAGES C ASM)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1") # assertions stay on
set(JITUNE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/dependencies.cmake)

add_compile_definitions(_GNU_SOURCE JITUNE_VERSION="${PROJECT_VERSION}"
                        JITUNE_LLVM_VERSION="${LLVM_VERSION}")
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
  -Wformat=2 -Wundef -Wvla -Werror -ffunction-sections -fdata-sections -ffp-contract=off)
add_link_options(-fuse-ld=lld -Wl,--gc-sections)
if(JITUNE_SANITIZE)
  add_compile_options(-fsanitize=${JITUNE_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${JITUNE_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

# One library a folder. The arguments are all that the folder may use.
function(jitune_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c ${name}/*.S)
  list(FILTER sources EXCLUDE REGEX "/${name}/(examples|workloads)/")
  add_library(jitune_${name} STATIC ${sources})
  target_link_libraries(jitune_${name} PUBLIC ${ARGN})
endfunction()

jitune_folder(core glib jansson xxhash)
jitune_folder(adapt jitune_core)
jitune_folder(train jitune_core liblinear)
set_source_files_properties(train/embedded.S PROPERTIES OBJECT_DEPENDS
                            ${PROJECT_SOURCE_DIR}/train/default.model)
jitune_folder(bench jitune_train jitune_adapt)
jitune_folder(passes jitune_core llvm)
jitune_folder(features jitune_core llvm)
jitune_folder(library jitune_passes jitune_features jitune_train)
jitune_folder(runtime jitune_adapt jitune_passes jitune_features unwind guest_support)
jitune_folder(collect jitune_runtime)
jitune_folder(tune jitune_collect jitune_bench)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(jitune ${cli_sources})
target_link_libraries(jitune PRIVATE jitune_tune jitune_collect jitune_train jitune_bench)
include(cmake/runtime.cmake)
include(cmake/library.cmake)
include(cmake/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
