dh_tests(dh_compiler PROGRAMS dh)
