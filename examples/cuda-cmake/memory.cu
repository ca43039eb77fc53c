#include <cstdio>
#include <cstdlib>

#include "norm.h"

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  exit(2);
}

float* allocate(int count) {
  float* values;
  check(cudaMallocManaged(&values, count * sizeof *values));
  return values;
}

void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}
