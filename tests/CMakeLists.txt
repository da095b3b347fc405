# A new file is a new test: unit/FOLDER_topic.c is a cmocka program linked with that folder's
# library, and e2e/NAME.sh is a script that gets the program in $JITUNE.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX REPLACE "_.*" "" folder ${name})
  set(support ${support_sources})
  list(FILTER support INCLUDE REGEX "/${folder}_[^/]*$")
  add_executable(${name} ${source} ${support})
  target_link_libraries(${name} PRIVATE jitune_${folder} cmocka)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()

# It uses LLVM beside the runtime's libunwind, which is not position-independent.
target_link_options(tune_recipe PRIVATE -no-pie)

file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/*.sh)
foreach(script ${e2e_tests})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e_${name} COMMAND bash ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(e2e_${name} PROPERTIES LABELS e2e TIMEOUT 600
                       ENVIRONMENT JITUNE=$<TARGET_FILE:jitune>)
endforeach()

# These need the optimiser to keep up with the program.
set_tests_properties(e2e_phases e2e_code_limit PROPERTIES RUN_SERIAL ON)

add_subdirectory(fuzz)
