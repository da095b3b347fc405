# What `cmake --install` and the Debian package hold. No installed file names its prefix, so the
# tree can be moved. The target `product` builds all of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_custom_command(
  OUTPUT jitune.1
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/manual.sh $<TARGET_FILE:jitune> ${CMAKE_INSTALL_DOCDIR}
          jitune.1
  DEPENDS jitune packaging/manual.sh
  VERBATIM)
add_custom_target(product ALL DEPENDS jitune.1)
add_dependencies(product jitune libjitune libjitune_static)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jitune)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_prefix /${pkgconfig_folder} /)
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix ${pkgconfig_to_prefix})
list(JOIN library_needs " " library_needs_text)
string(REGEX MATCH "^[0-9]+" LLVM_MAJOR ${LLVM_VERSION})
llvm_config(LLVM_CMAKE_DIR --cmakedir)
configure_file(packaging/jitune.pc.in packaging/jitune.pc @ONLY)
configure_file(packaging/jitune-config.cmake.in packaging/jitune-config.cmake @ONLY)
write_basic_package_version_file(packaging/jitune-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)

install(TARGETS jitune)
install(TARGETS libjitune libjitune_static EXPORT jitune-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES library/jitune.h TYPE INCLUDE)
install(EXPORT jitune-targets NAMESPACE jitune:: DESTINATION ${cmake_folder})
install(FILES ${PROJECT_BINARY_DIR}/packaging/jitune-config.cmake
              ${PROJECT_BINARY_DIR}/packaging/jitune-config-version.cmake
        DESTINATION ${cmake_folder})
install(FILES ${PROJECT_BINARY_DIR}/packaging/jitune.pc DESTINATION ${pkgconfig_folder})
install(FILES ${PROJECT_BINARY_DIR}/jitune.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.sh RENAME jitune
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs bench/examples library/examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "unspecified" CACHE STRING "The Debian package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "LLVM JIT that learns which passes each function deserves")
set(CPACK_PACKAGE_DESCRIPTION
    "jitune runs LLVM IR, C and C++ one function at a time, and tunes pass pipelines\n"
    "for a workload. libjitune gives its plans to other programs that use LLVM.")
string(CONCAT CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# clang reads sources, and lld joins object files. `eval` runs opt, lli and tcc as peers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_MAJOR}, lld-${LLVM_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${LLVM_MAJOR}, llvm-${LLVM_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client, tcc")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
