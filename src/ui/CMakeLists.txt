dh_layer(ui USES client cook render LIBRARIES PkgConfig::sdl2)
