float every_third(const float *a, unsigned n) {
  float sum = 0;
  for (unsigned i = 0; i < n; i += 3)
    sum += a[i];
  return sum;
}
