dh_layer(client USES game net avatar)
