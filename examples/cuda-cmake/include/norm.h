#pragma once

constexpr int THREADS = 64;

// Memory that both the host and the GPU can use. Like `finish`, it ends the program on an error.
float* allocate(int count);
void finish();

void scale(float* values, float factor, int count);
void sum_squares(const float* values, float* total, int count);
