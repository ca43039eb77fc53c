// Doubles a vector on the GPU, and prints the square of its length.
#include <algorithm>
#include <cstdio>

#include "norm.h"

int main() {
  constexpr int count = 1000;
  float *values = allocate(count), *total = allocate(1);
  std::fill_n(values, count, 1.5f);
  *total = 0.f;
  scale(values, 2.f, count);
  sum_squares(values, total, count);
  finish();
  printf("%g\n", *total);
  return *total == 9.f * count ? 0 : 1;
}
