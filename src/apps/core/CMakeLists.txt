# The engine's own pallet is compiled from content/ during the build, and linked into each program as bytes.
add_executable(compile_core compile_core.cpp)
target_link_libraries(compile_core PRIVATE dh_compiler)
set_target_properties(compile_core PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(pallet ${CMAKE_CURRENT_BINARY_DIR}/Pallets/core.pallet)
file(GLOB_RECURSE content CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/content/*)
add_custom_command(
  OUTPUT ${pallet}
  COMMAND compile_core ${PROJECT_SOURCE_DIR}/content ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS compile_core ${content}
  COMMENT "Compiling the core pallet"
  VERBATIM)

add_library(dh_core STATIC core.cpp)
target_link_libraries(dh_core PUBLIC dh_pallet)
set_source_files_properties(core.cpp PROPERTIES OBJECT_DEPENDS ${pallet} COMPILE_DEFINITIONS DH_CORE_PALLET="${pallet}")
# ccache does not see into the assembler's includes.
set_target_properties(dh_core PROPERTIES CXX_COMPILER_LAUNCHER "")
