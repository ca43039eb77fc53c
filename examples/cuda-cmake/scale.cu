#include "norm.h"

template <typename T>
__global__ void scale_kernel(T* values, T factor, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= factor;
}

void scale(float* values, float factor, int count) {
  scale_kernel<<<(count + THREADS - 1) / THREADS, THREADS>>>(values, factor, count);
}
