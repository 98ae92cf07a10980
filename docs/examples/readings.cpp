#include <vector>

void log(int reading);

static int checksum(const char *bytes, int size) {
  int sum = 0;
  for (int i = 0; i < size; i++)
    sum += bytes[i];
  return sum;
}

int peaks(const std::vector<int> &readings, const char *header) {
  std::vector<int> highs;
  for (int reading : readings) {
    while (!highs.empty() && highs.back() < reading)
      highs.pop_back();
    highs.push_back(reading);
  }
  for (std::size_t i = 0; i < readings.size(); i++)
    log(readings[i]);
  return checksum(header, 16) + checksum(header + 16, 48);
}
