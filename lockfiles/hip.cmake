# Written by `builddrift lock`. Configure with `cmake -C FILE -S SOURCE -B BUILD`.
set(CMAKE_BUILD_TYPE "Release" CACHE STRING "")
# Left out: the folder of CMAKE_CXX_COMPILER (a path on that machine; PATH decides)
set(CMAKE_CXX_COMPILER "hipcc" CACHE STRING "")
set(CMAKE_GENERATOR "Ninja" CACHE INTERNAL "")
set(GPU_TARGETS "gfx906:xnack-;gfx90a:xnack+;gfx90a:xnack-;gfx942;gfx1030" CACHE STRING "")
# Left out: ROCM_DIR (it holds a path on that machine; pass it with -D)
