add_library(dh_core STATIC core.cpp)
target_link_libraries(dh_core PUBLIC dh_pallet)
