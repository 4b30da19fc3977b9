dh_layer(render USES asset LIBRARIES PkgConfig::epoxy)

# Each shader becomes a string constant named for its file, so the program needs nothing beside it.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(constants "")
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${shader} text)
  string(APPEND constants "constexpr const char* ${name} = R\"glsl(${text})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT shader_text.inc CONTENT "@constants@" @ONLY)
target_include_directories(dh_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
