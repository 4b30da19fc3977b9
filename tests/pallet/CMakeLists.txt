dh_tests(dh_pallet)
