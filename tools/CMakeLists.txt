file(GLOB sources CONFIGURE_DEPENDS samples/*.cpp samples/characters/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(dh_samples STATIC ${sources})
target_include_directories(dh_samples PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(dh_samples PUBLIC dh_cook)
# A fused multiply-add rounds differently, and the committed files should come out the same on every processor.
target_compile_options(dh_samples PRIVATE -ffp-contract=off)

add_executable(dh-samples samples/main.cpp)
target_link_libraries(dh-samples PRIVATE dh_samples dh_apps)
