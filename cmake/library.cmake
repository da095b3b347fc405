# libjitune, shared and static, from one object in which only the public names are global. It
# leaves LLVM's functions undefined, so they are whichever LLVM the host links.
set(library_object ${PROJECT_BINARY_DIR}/libjitune.o)
set(library_parts jitune_library jitune_passes jitune_features jitune_train jitune_core)
list(TRANSFORM library_parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE library_archives)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS library/jitune.h)
file(STRINGS library/jitune.h library_roots REGEX "^[a-zA-Z].*jitune_[a-z_]+\\(")
list(TRANSFORM library_roots REPLACE ".*(jitune_[a-z_]+)\\(.*" "--undefined=\\1")
add_custom_command(
  OUTPUT ${library_object}
  COMMAND ${LLVM_BIN_DIR}/ld.lld -r --gc-sections ${library_roots} ${library_archives}
          -o ${library_object}
  COMMAND ${LLVM_BIN_DIR}/llvm-objcopy --wildcard --keep-global-symbol=jitune_* --strip-unneeded
          ${library_object}
  DEPENDS ${library_parts}
  VERBATIM)
add_custom_target(library_object DEPENDS ${library_object})

# Shared, since a host may have them already, and by file name, which needs no -dev package.
set(library_needs -l:libglib-2.0.so.0 -l:libxxhash.so.0 -lm)

add_library(libjitune SHARED ${library_object})
add_library(libjitune_static STATIC ${library_object})
set_target_properties(libjitune PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME jitune)
set_target_properties(libjitune_static PROPERTIES EXPORT_NAME static)
foreach(target libjitune libjitune_static)
  add_dependencies(${target} library_object)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME jitune LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE ${library_needs})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/library>)
endforeach()

foreach(example lljit measure)
  add_executable(${example} library/examples/${example}.c)
  target_include_directories(${example} SYSTEM PRIVATE ${LLVM_INCLUDE_DIR})
  target_link_libraries(${example} PRIVATE libjitune ${LLVM_SHARED_LIBRARY})
endforeach()
