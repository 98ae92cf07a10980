// Programs in which a container does more than its model would show at first sight.
#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <list>
#include <set>
#include <span>
#include <string>
#include <vector>

int sum;

struct Worker {
  explicit Worker(std::vector<int> &results) : out(&results) {}
  std::vector<int> *out;
};

void kept_by_an_element() {
  std::vector<int> results;
  std::vector<Worker> workers;
  workers.emplace_back(results);
  results.clear();
  workers[0].out->push_back(1);
  int n = results.size() > 0 ? 5 : 2;
  for (int i = 0; i < n; i++) //? runs 5
    sum++;
}

void kept_by_a_span() {
  std::array<int, 2> numbers{3, 3};
  std::vector<std::span<int>> spans;
  spans.emplace_back(numbers);
  spans[0][0] = 7;
  for (int i = 0; i < numbers[0]; i++) //? runs 7
    sum++;
}

struct Base {
  int n;
};
struct Derived : Base {};

void kept_as_a_base() {
  Derived object{{3}};
  std::vector<std::reference_wrapper<Base>> bases;
  bases.emplace_back(object);
  bases[0].get().n = 7;
  for (int i = 0; i < object.n; i++) //? runs 7
    sum++;
}

void terminator_moves() {
  std::string s(3, 'a');
  s[0] = 'b';
  while (s[0] != 0) //? runs 3
    s.pop_back();
}

void regrown_in_place() {
  std::vector<long> v(3);
  long *p = v.data();
  p[2] = 3;
  v.pop_back();
  v.push_back(7);
  for (long i = 0; i < p[2]; i++) //? runs 7
    sum++;
}

struct Unassignable {
  Unassignable() {}
  Unassignable(const Unassignable &) {}
  Unassignable &operator=(const Unassignable &) { throw 1; }
};

void failed_halfway() {
  std::deque<Unassignable> items(6);
  try {
    items.emplace(items.begin() + 2);
  } catch (int) {
    for (std::size_t i = 0; i < items.size(); i++) //? runs 7
      sum++;
  }
}

struct Key {
  // libc++ calls this in place of `std::less`.
  bool operator<(const Key &) const { return (*n = 7) == 0; }
  int *n;
};
template <> constexpr bool std::less<Key>::operator()(const Key &one, const Key &) const {
  *one.n = 7;
  return false;
}

void specialised_member() {
  int n = 0;
  std::set<Key> keys;
  const Key key{&n};
  keys.insert(key);
  n = 3;
  keys.insert(key);
  for (int i = 0; i < n; i++) //? runs 7
    sum++;
}

bool operator!=(const std::list<Base>::iterator &at, const std::list<Base>::const_iterator &) {
  return at->n != 0;
}

void own_comparison() {
  std::list<Base> items{{1}, {0}, {1}, {1}};
  for (auto it = items.begin(); it != items.cend(); ++it) //? runs 1
    sum++;
}

void part_of_a_minimum() {
  int one = 256, other = 5;
  for (int i = 0; i < reinterpret_cast<const unsigned char &>(std::min(one, other)); i++) //? runs 5
    sum++;
}

#if defined(_LIBCPP_VERSION) && __cplusplus > 202002L
consteval std::string letter() { return "a"; }
#else
std::string letter() { return "a"; }
#endif

void built_by_the_compiler() {
  const std::string s = letter();
  const int n = s.size() > 5 ? 10 : 2;
  for (int i = 0; i < n; i++) //? runs 2
    sum++;
  const int m = letter().size() > 5 ? 10 : 2;
  for (int i = 0; i < m; i++) //? runs 2
    sum++;
}
