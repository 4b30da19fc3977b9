dh_layer(server USES game net)
