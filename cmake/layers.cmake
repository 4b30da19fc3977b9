# dh_layer(NAME [USES layer...] [LIBRARIES target...])
# Makes dh_NAME from the sources under the calling folder. Its build fails if one of them includes a layer that USES
# does not reach.
function(dh_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cpp *.h)

  set(reach ${name})
  foreach(used IN LISTS arg_USES)
    get_target_property(theirs dh_${used} DH_REACH)
    list(APPEND reach ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  list(JOIN reach "," reach_text)

  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/includes.checked)
  set(script ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DREACH=${reach_text} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${files} ${script}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)

  add_library(dh_${name} STATIC ${files} ${stamp})
  set_target_properties(dh_${name} PROPERTIES DH_REACH "${reach}")
  target_include_directories(dh_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM arg_USES PREPEND dh_)
  target_link_libraries(dh_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()
