#include <cstddef>

constexpr auto taps = 6 * 7;

int energy(const short *samples) {
  int sum = 0;
  for (int i = 0; i < 100; i++) {
    const int sample = samples[i];
    const int square = sample * sample;
    sum += square / 128;
  }
  return sum;
}

void smooth(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < taps; k++)
      out[i] += in[i + k] / taps;
}

std::size_t firstPeak(const int *levels) {
  for (std::size_t i = 0; i < 64; i++)
    if (levels[i] > 900)
      return i;
  return 64;
}

void mute(char *frames, int bytes) {
  for (int at = 0; at < bytes; at += 4)
    frames[at] = 0;
}
