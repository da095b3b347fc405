add_executable(synthetic_archive synthetic_archive.c ../support/train_synthetic.c)
target_link_libraries(synthetic_archive PRIVATE jitune_core)

# Compiled in every build, so that the compiler and the linter keep them up to date.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.c)
list(FILTER fuzz_sources EXCLUDE REGEX synthetic_archive)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(fuzz_targets PRIVATE jitune_train jitune_runtime)

# Coverage comes from building everything with -DJITUNE_SANITIZE=fuzzer-no-link,address,undefined.
option(JITUNE_FUZZ "Build the libFuzzer targets" OFF)
if(JITUNE_FUZZ)
  foreach(target archive model protocol profile cache)
    add_executable(fuzz_${target} ${target}.c)
    target_link_libraries(fuzz_${target} PRIVATE jitune_train jitune_runtime)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
