dh_program(dh-bots dh_client)
