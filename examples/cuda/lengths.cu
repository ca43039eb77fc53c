// Sums the lengths of some vectors on the GPU. The kernel has a barrier, an atomic and a call into libdevice.
#include <cstdio>

constexpr int THREADS = 64;

extern "C" __global__ void sum_lengths(const float2* __restrict__ vectors, float* total, int count) {
  __shared__ float partial[THREADS];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < count ? sqrtf(vectors[i].x * vectors[i].x + vectors[i].y * vectors[i].y) : 0.f;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

static bool failed(cudaError_t status) {
  if (status != cudaSuccess) fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  return status != cudaSuccess;
}

int main() {
  constexpr int count = 1000;
  float2* vectors;
  float* total;
  if (failed(cudaMallocManaged(&vectors, count * sizeof *vectors)) || failed(cudaMallocManaged(&total, sizeof *total)))
    return 2;
  for (int i = 0; i < count; ++i) vectors[i] = {3.f, 4.f};
  *total = 0.f;
  sum_lengths<<<(count + THREADS - 1) / THREADS, THREADS>>>(vectors, total, count);
  if (failed(cudaGetLastError()) || failed(cudaDeviceSynchronize())) return 2;
  printf("%g\n", *total);
  return *total == 5.f * count ? 0 : 1;
}
