dh_layer(compiler USES cook LIBRARIES PkgConfig::assimp PkgConfig::libdeflate)
