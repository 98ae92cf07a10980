void clear(int *samples) {
  for (int i = 0; i < 100; i++)
    samples[i] = 0;
}

void smooth(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 8; k++)
      out[i] += in[i + k] / 8;
}

int first_peak(const int *levels) {
  for (int i = 0; i < 64; i++)
    if (levels[i] > 900)
      return i;
  return -1;
}
