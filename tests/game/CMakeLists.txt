dh_tests(dh_game)
