dh_program(dh-client dh_client dh_server)
