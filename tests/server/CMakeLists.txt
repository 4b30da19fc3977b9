dh_tests(dh_server dh_samples PROGRAMS dh)
