dh_tests(dh_asset)
