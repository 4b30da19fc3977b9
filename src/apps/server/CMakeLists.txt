dh_program(dh-server dh_server)
