dh_tests(dh_cook PROGRAMS dh)
