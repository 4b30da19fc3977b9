dh_tests(dh_transfer)
