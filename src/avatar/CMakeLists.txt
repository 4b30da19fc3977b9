dh_layer(avatar USES asset)
