dh_program(dh dh_compiler)
