dh_layer(cook USES asset
         LIBRARIES PkgConfig::libpng PkgConfig::libturbojpeg PkgConfig::libwebp PkgConfig::libdeflate PkgConfig::stb
                   PkgConfig::draco meshoptimizer::meshoptimizer)
