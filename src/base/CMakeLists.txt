dh_layer(base LIBRARIES OpenSSL::Crypto TBB::tbb PkgConfig::RapidJSON PkgConfig::libutf8proc)
target_link_libraries(dh_base PUBLIC fmt::fmt glm::glm Threads::Threads)
