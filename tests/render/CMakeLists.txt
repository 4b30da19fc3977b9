dh_tests(dh_ui dh_samples PkgConfig::epoxy PROGRAMS dh dh-client dh-server dh-bots)
