dh_tests(dh_client dh_server)
