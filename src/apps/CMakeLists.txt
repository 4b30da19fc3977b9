file(GLOB common CONFIGURE_DEPENDS common/*.cpp)
add_library(dh_apps STATIC ${common})
target_link_libraries(dh_apps PUBLIC dh_pallet)
target_compile_definitions(dh_apps PRIVATE DH_VERSION="${PROJECT_VERSION}")
# CLI11 runs once a launch, and optimizing it would cost a sixth of a first build.
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

set(package_of_dh tools)
set(package_of_dh-server server)
set(package_of_dh-bots server)
set(package_of_dh-client client)

# dh_program(NAME LIBRARY...): an installed program from the calling folder's sources.
function(dh_program name)
  file(GLOB files CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${files})
  target_link_libraries(${name} PRIVATE dh_apps dh_core ${ARGN})
  install(TARGETS ${name} COMPONENT ${package_of_${name}})
endfunction()

file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
