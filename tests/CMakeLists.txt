find_package(GTest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(dh_test_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(dh_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(dh_test_support PUBLIC dh_pallet)
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS DH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_custom_target(tests)
include(GoogleTest)

# dh_tests(LIBRARY... [PROGRAMS target...]): one test program, test_<folder>, from the calling folder's sources.
function(dh_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "PROGRAMS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cpp)
  set(name test_${folder})
  add_executable(${name} EXCLUDE_FROM_ALL ${files})
  # Tests spend their time in the layers, so optimizing them would only slow the build.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE dh_test_support GTest::gmock GTest::gtest_main ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(arg_PROGRAMS)
    add_dependencies(${name} ${arg_PROGRAMS})
  endif()
  add_dependencies(tests ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
