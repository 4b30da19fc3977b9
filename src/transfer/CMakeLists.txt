dh_layer(transfer USES pallet)
