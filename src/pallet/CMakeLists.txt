dh_layer(pallet USES base LIBRARIES PkgConfig::libzstd)
