dh_layer(net USES transfer LIBRARIES OpenSSL::SSL PkgConfig::libenet)
