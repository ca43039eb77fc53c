# An ordinary CUDA project: nothing in it knows of veriptx. docs/cuda.md shows how to build it.
cmake_minimum_required(VERSION 3.24)
project(norm LANGUAGES CXX CUDA)

include_directories(include)

# Each kernel here is whole in its file.
add_library(scale STATIC scale.cu)

# The kernel in sum.cu calls a device function in square.cu, so these take -fgpu-rdc.
add_library(sum STATIC sum.cu square.cu)
set_target_properties(sum PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(norm main.cpp memory.cu)
target_link_libraries(norm PRIVATE scale sum)
set_target_properties(norm PROPERTIES CUDA_SEPARABLE_COMPILATION ON LINKER_LANGUAGE CUDA)
