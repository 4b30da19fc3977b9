dh_tests(dh_samples dh_asset PROGRAMS dh dh-server dh-client dh-bots)
