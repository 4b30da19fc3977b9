# Every library comes from the system; cmake/debian-packages.txt names the packages.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(TBB REQUIRED)
find_package(meshoptimizer REQUIRED)

foreach(module RapidJSON libutf8proc libzstd libdeflate libpng libturbojpeg libwebp stb draco assimp libenet sdl2 epoxy
               CLI11)
  pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${module})
endforeach()
