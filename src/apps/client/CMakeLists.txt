dh_program(dh-client dh_ui dh_server)
