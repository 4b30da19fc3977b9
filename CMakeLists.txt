cmake_minimum_required(VERSION 3.25)
project(DigitalHeaven VERSION 0.1.0 LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/layers.cmake)

# Lowest first: a layer can name only those before it.
foreach(layer base pallet asset cook compiler transfer net avatar game server client render ui apps)
  add_subdirectory(src/${layer})
endforeach()
include(cmake/packages.cmake)

# Nothing below is in the default target, so a first build makes the programs alone.
add_subdirectory(tools EXCLUDE_FROM_ALL)
option(DH_TESTS "Configure the tests and benchmarks" ON)
if(DH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
