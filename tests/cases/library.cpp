// C++'s classes, templates and library.
#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

void log(int);
std::vector<int> make();

struct Image {
  std::vector<float> pixels;
  int rows;
  Image(int rows) : rows(rows) {
    for (int r = 0; r < 3; r++) //? 3
      log(r);
  }
  ~Image() {
    for (int r = 0; r < 2; r++) //? 2
      log(r);
  }
  void clear() {
    for (float &pixel : pixels) //? reads pixels.size() | pixels.size()=6 -> 6
      pixel = 0;
  }
  void shadowed(float *a, int rows) {
    for (int r = 0; r < this->rows; r++) //? reads max(this->rows, 0)
      a[r] = rows;
  }
};

int by_value(std::string_view text, std::span<const int> numbers, std::string copy) {
  int sum = 0;
  for (char c : text) //? reads text.size()
    sum += c;
  for (int number : numbers) //? reads numbers.size()
    sum += number;
  for (std::size_t i = 0; i < copy.length(); i++) //? reads copy.size()
    sum += copy[i];
  return sum;
}

void matrix(std::vector<std::vector<double>> &m) {
  for (std::size_t i = 0; i < m.size(); i++) //? reads m.size()
    for (std::size_t j = 0; j < m[i].size(); j++) //? reads m[i].size()
      m[i][j] = 0;
  for (auto &row : m)
    for (double &cell : row) //? reads row.size()
      cell = 1;
}

void backwards(std::vector<int> &v) {
  for (auto it = v.rbegin(); it != v.rend(); ++it) //? reads v.size()
    ++*it;
}

void signed_index(std::vector<int> &v) {
  for (int i = 0; i < v.size(); i++) //? v.size()=9 -> 9
    v[i]++;
}

void checked(std::vector<int> &v) {
  for (int i = 0; i < 10; i++) //? 10 | assumes calls-return
    v.at(i)++;
}

void grows(std::vector<int> &v) {
  for (std::size_t i = 0; i < v.size(); i++) //? reason call-may-change-bound
    v.push_back(0);
}

void with_calls(const std::vector<int> &v) {
  for (int x : v) { //? reads v.size()
    std::string text(x, ' ');
    if (x < 0)
      continue;
    log(text.size());
  }
}

void of_a_temporary() {
  for (int x : make()) //? reads make().size()
    log(x);
  for (int x : {1, 2, 3}) //? 3
    log(x);
}

void owned(const std::unique_ptr<Image> &image, float *a) {
  for (int r = 0; r < image->rows; r++) //? reads max(image->rows, 0)
    a[r] = 0;
}

void clamped(float *a, int n) {
  for (int i = 0; i < std::min(n, 16); i++) //? max 16 | n=5 -> 5
    a[i] = 0;
}

auto captures(float *a, int n, unsigned &m) {
  return [a, n, &m] {
    for (int i = 0; i < n; i++) //? reads max(n, 0)
      a[i] = 0;
    for (unsigned i = 0; i < m; i++) //? reads m
      a[i] = 0;
  };
}

template <class T> void never_used(T *a) {
  for (int i = 0; i < 4; i++) //? reason not-instantiated
    a[i]++;
}

template <int N> struct Block {
  void used(float *a) {
    if constexpr (N > 100) {
      for (int i = 0; i < N; i++) //? reason not-instantiated
        a[i] = 1;
    }
    for (int i = 0; i < N; i++) //? 8
      a[i] = 0;
  }
  void unused(float *a) {
    for (int i = 0; i < N; i++) //? reason not-instantiated
      a[i] = 0;
  }
};
void use_block(float *a) {
  Block<8>().used(a);
  auto generic = [](auto *p) {
    for (int i = 0; i < 5; i++) //? 5
      p[i] = 0;
  };
  generic(a);
}

constexpr int sum_to(int n) {
  int sum = 0;
  for (int i = 1; i <= n; i++) //? n=4 -> exit sum 10
    sum += i;
  return sum;
}
void evaluated_early(float *a) {
  for (int i = 0; i < sum_to(3); i++) //? runs 6
    a[i] = 0;
}

int size;
inline int global_size() { return size; }
template <int N> int threshold = N;

struct Base {
  int size;
  int length() const { return size; }
};
struct Derived : Base {
  int size;
  void hidden_names(float *a) {
    for (int i = 0; i < length(); i++) //? reads max(Base::size, 0)
      a[i] = 0;
    for (int i = 0; i < global_size(); i++) //? reads max(::size, 0)
      a[i] = 0;
    for (int i = 0; i < threshold<9>; i++) //? reads max(::threshold<9>, 0)
      a[i] = 0;
  }
};

void downcast(Base *base, float *a) {
  for (int i = 0; i < static_cast<Derived *>(base)->size; i++) //? reason unnamed-value
    a[i] = 0;
}

int ranges_that_are_no_names(std::vector<std::vector<int>> &v, bool first, int k, int sum) {
  for (int x : first ? v[0] : v[1]) //? reads (first ? v[0] : v[1]).size()
    sum += x;
  for (int x : v[k++]) //? k=1,v[k++].size()=1 -> runs 3
    sum += x;
  return sum;
}
