dh_tests(dh_cook meshoptimizer::meshoptimizer)
