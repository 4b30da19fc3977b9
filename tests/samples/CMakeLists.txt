dh_tests(dh_samples PROGRAMS dh)
