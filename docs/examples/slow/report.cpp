#include <algorithm>
#include <vector>

static bool isNew(const std::vector<int> &seen, int id) {
  return std::find(seen.begin(), seen.end(), id) == seen.end();
}

std::vector<int> distinct(const std::vector<int> &ids) {
  std::vector<int> seen;
  for (int id : ids)
    if (isNew(seen, id))
      seen.push_back(id);
  return seen;
}

void brighten(std::vector<unsigned char> &pixels) {
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels[i] += 8;
}

int steps(unsigned n) {
  int count = 0;
  while (n > 1) {
    n = n % 2 ? 3 * n + 1 : n / 2;
    count++;
  }
  return count;
}
