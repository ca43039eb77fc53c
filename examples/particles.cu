// Spawns particles, and counts how many of each kind a block made. particles.ll is this file, by:
//
//   clang++ -x cuda --cuda-gpu-arch=sm_80 --cuda-feature=+ptx87 --cuda-device-only -nocudainc -nocudalib \
//       -fno-discard-value-names -O2 -Xclang -disable-llvm-passes -S -emit-llvm particles.cu -o - |
//     opt -S -passes='always-inline,cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce' -o particles.ll
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#include <__clang_cuda_builtin_vars.h>

struct alignas(16) Particle {
  float pos[3], age;
  float vel[3], mass;
  unsigned id, rng;
  unsigned short kind;
  unsigned char alive, shade;
};

static __device__ unsigned next(unsigned& rng) { return rng = rng * 1664525u + 1013904223u; }

static __device__ void reset(Particle& p) {
  p.age = 0.f;
  p.mass = 1.f;
  p.kind = 0;
  p.alive = 0;
}

extern "C" __global__ void spawn(Particle* __restrict__ particles, unsigned* __restrict__ census,
                                 const short* __restrict__ tint, float speed, int n) {
  __shared__ unsigned made[4];
  unsigned lane = threadIdx.x & 1023;
  if (lane < 4) made[lane] = 0;  // Other threads read this after the barrier, so it has to stay.
  __syncthreads();

  int i = blockIdx.x * blockDim.x + lane;
  if (i < n) {
    Particle& p = particles[i];
    reset(p);
    p.id = i;
    p.rng = i * 2654435761u;
    for (int axis = 0; axis < 3; ++axis) {
      p.pos[axis] = 0.f;
      p.vel[axis] = ((int)(next(p.rng) >> 24) - 128) * speed;
    }
    unsigned kind = p.rng >> 30;
    p.kind = kind;
    p.mass = 1.f + kind;
    p.alive = 1;
    p.shade = ((tint[kind] >> 4) + (p.rng & 0xffff)) & 0xff;
    __scoped_atomic_fetch_add(&made[kind], 1u, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  }
  __syncthreads();

  if (lane < 4) census[blockIdx.x * 4 + lane] = made[lane];
}
