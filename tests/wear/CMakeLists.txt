dh_tests(dh_samples PROGRAMS dh dh-server dh-client dh-bots)
