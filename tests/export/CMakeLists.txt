dh_tests(dh_cook PROGRAMS dh)
target_sources(test_export PRIVATE ../object/figures.cpp)
