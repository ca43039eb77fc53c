#include "norm.h"
#include "square.cuh"

__global__ void sum_kernel(const float* values, float* total, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(total, square(values[i]));
}

void sum_squares(const float* values, float* total, int count) {
  sum_kernel<<<(count + THREADS - 1) / THREADS, THREADS>>>(values, total, count);
}
