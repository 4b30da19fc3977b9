dh_tests(dh_net)
