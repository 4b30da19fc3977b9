dh_layer(asset USES pallet)
