dh_tests(dh_compiler dh_core dh_samples)
