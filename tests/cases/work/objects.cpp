// Calls that the text does not show as calls.
#include <algorithm>
#include <list>
#include <map>
#include <numeric>
#include <string>
#include <vector>

int sum;
static void row(int n) {
  for (int i = 0; i < n; i++) sum++;
}

struct Flush {
  int n;
  ~Flush() { row(n); }
};
void scoped(int n) { //? n=6 -> work 6
  Flush flush{n};
}

void captured(int n) { //? n=6 -> work 12
  auto step = [n] { row(n); };
  step();
  step();
}

void each(const std::vector<int> &v) { //? v.size()=5 -> work 20 | degree 1
  std::for_each(v.begin(), v.end(), [](int) { row(3); });
}

std::string folder(const std::string &path) { //? no-type-range
  static const char marks[] = "/";
  static const char *const end = marks + sizeof(marks) - 1;
  std::size_t at = path.find_last_of(marks);
  if (at == std::string::npos) return {};
  while (at > 0 && std::find(marks, end, path[at - 1]) != end) --at;
  return path.substr(0, at);
}

int trips;
struct Slow {
  ~Slow() { row(10); }
};
struct Two { Slow one, other; };

void raised_by_itself(int *a) { //? work-runs 11000
  trips = 0;
  std::sort(a, a + 8, [](int x, int y) { row(trips); trips = 1000; return x < y; });
}

void median(std::vector<int> &v) { //? v.size()=8 -> work 8
  std::nth_element(v.begin(), v.begin() + v.size() / 2, v.end());
}
void turned(std::vector<int> &v) { //? v.size()=8 -> work 8
  std::rotate(v.begin(), v.begin() + 1, v.end());
}

static bool slowly_less(int x, int y) { row(2); return x < y; }
void by_function(int *a) { //? work 96
  std::sort(a, a + 8, slowly_less);
}

void emptied(std::vector<Slow> &v) { v.resize(0); } //? v.size()=100 -> work 1000
void assigned(std::vector<Slow> &v, const std::vector<Slow> &w) { //? v.size()=100 w.size()=0 -> work 1000
  v = w;
}
void pairs(std::vector<Two> &v) { v.clear(); } //? v.size()=100 -> work-runs 2000
void rows(std::vector<std::vector<Slow>> &v) { v.pop_back(); } //? work-unknown
void keyed(std::multimap<int, Slow> &m) { m.erase(1); } //? m.size()=100 -> work-runs 1100

void thrown() { //? work 10
  try {
    throw Slow{};
  } catch (...) {
  }
}

void nested(const std::vector<int> &v) { //? v.size()=10 -> work 110
  sum = std::count_if(v.begin(), v.end(), [&](int x) { return std::count(v.begin(), v.end(), x) > 1; });
}

static int plus(int x, int y) { return x + y; }
static int slowly_times(int x, int y) { row(1000); return x * y; }
void product(int *p) { //? work 10010
  sum = std::inner_product(p, p + 10, p, 0, plus, slowly_times);
}

using Ints = std::vector<int>;
void refilled(std::list<Ints> &all, Ints &big, Ints &one) { //? work-unknown
  std::fill_n(all.begin(), 1, big);
  for (std::size_t i = 0; i < one.size(); i++) sum++;
}
