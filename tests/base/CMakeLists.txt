dh_tests(dh_base)
