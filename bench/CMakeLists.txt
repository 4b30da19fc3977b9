file(GLOB files CONFIGURE_DEPENDS *.cpp)
add_executable(dh-bench ${files})
target_link_libraries(dh-bench PRIVATE dh_test_support dh_compiler dh_samples meshoptimizer::meshoptimizer)
add_dependencies(dh-bench dh)
