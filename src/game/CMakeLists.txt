dh_layer(game USES asset)
