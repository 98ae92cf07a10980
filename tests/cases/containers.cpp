// The standard containers, in C++11. Each library and each later standard gives the same answers.
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using Ints = std::vector<int>;
using Tree = std::map<int, int>;
void use(int);
bool keep(int);
void take(std::string);
int sum;

void every_kind(const std::set<int> &a, const std::multimap<int, int> &b,
                const std::unordered_set<int> &c, const std::deque<int> &d,
                const std::forward_list<int> &e, const std::vector<bool> &f, const std::string &g,
                const std::wstring &h) {
  for (int x : a) //? reads a.size() | assumes library
    sum += x;
  for (auto &x : b) //? reads b.size()
    sum += x.second;
  for (int x : c) //? reads c.size()
    sum += x;
  for (int x : d) //? reads d.size()
    sum += x;
  for (int x : e) //? reads std::distance(e.begin(), e.end())
    sum += x;
  for (bool x : f) //? reads f.size()
    sum += x;
  for (char x : g) //? reads g.size()
    sum += x;
  for (std::size_t i = 0; i < h.length(); i++) //? reads h.size()
    sum += h[i];
}

void backwards(const Tree &m, const std::list<int> &l, const std::deque<int> &d) {
  for (auto it = m.rbegin(); it != m.rend(); ++it) //? reads m.size()
    sum += it->second;
  for (auto it = l.end(); it != l.begin();) //? reads l.size()
    sum += *--it;
  for (auto it = d.crbegin(); it != d.crend(); it++) //? reads d.size()
    sum += *it;
}

void adaptors(std::stack<int> &s, std::queue<std::string> &q, std::priority_queue<int> &p) {
  for (; !s.empty(); s.pop()) //? reads s.size()
    sum += s.top();
  while (q.size() > 2) //? q.size()=9 -> 7
    q.pop();
  while (!p.empty()) //? p.size()=6 -> likely 6
    p.pop();
}

void sized(unsigned n, const Ints &other) {
  Ints v;
  for (int x : v) //? 0
    sum += x;
  v.resize(n);
  v.push_back(1);
  for (int x : v) //? n=4 -> 5
    sum += x;
  Ints copy = other;
  for (int x : copy) //? other.size()=3 -> 3
    sum += x;
  std::string s(n, ' ');
  s.pop_back();
  for (char c : s) //? n=4 -> 3
    sum += c;
}

void listed() {
  std::list<int> l{1, 2, 3};
  for (int x : l) //? 3
    use(x);
  std::set<int> s{1, 1, 1};
  for (int x : s) //? runs 1
    sum += x;
}

void filled(unsigned n) {
  Ints v;
  while (v.size() < n) //? n=7 -> 7
    v.push_back(0);
  std::set<int> s;
  while (s.size() < n) //? n=7 -> unknown
    s.insert(0);
}

void moved_and_swapped(Ints &a) {
  Ints five(5), two(2);
  five.swap(two);
  for (int x : five) //? 2
    sum += x;
  Ints taker = std::move(two);
  for (int x : taker) //? 5
    sum += x;
  for (int x : two) //? runs 0
    sum += x;
  a = std::move(a);
}

void erasing(Tree &m, Ints &v) {
  for (auto it = m.begin(); it != m.end();) //? m.size()=8 -> 8
    if (it->second < 0)
      it = m.erase(it);
    else
      ++it;
  for (auto it = v.begin(); it != v.end();) //? v.size()=8 -> 8
    if (*it < 0)
      it = v.erase(it);
    else
      ++it;
}

void from_a_key(const Tree &m) {
  for (auto it = m.lower_bound(3); it != m.end(); ++it) //? m.size()=8 -> max 8 | m.size()=8 -> runs 2
    sum += it->second;
}

void nested(const std::map<int, Ints> &m) {
  for (auto it = m.begin(); it != m.end(); ++it)
    for (std::size_t i = 0; i < it->second.size(); i++) //? reads it->second.size()
      sum += it->second[i];
}

void searched(const std::string &s) {
  for (std::size_t at = 0; (at = s.find(',', at)) != std::string::npos; at++) //? s.size()=9 -> max 9..11
    sum++;
}

void extrema(int n, unsigned long m, const Ints &v) {
  for (int i = 0; i < std::max(std::min(n, 8), 2); i++) //? n=5 -> 5 | max 8
    use(i);
  for (std::size_t i = 0; i < std::min(m, v.size()); i++) //? m=3,v.size()=9 -> 3
    sum += v[i];
}

void printed(const Ints &v) {
  for (std::size_t i = 0; i < v.size(); i++) //? v.size()=4 -> likely 4
    std::printf("%d\n", v[i]);
}

#define FIVE(x) x x x x x
void after_many_strings(const std::array<int, 6> &a) {
  FIVE(FIVE(FIVE(take("text");)))
  for (int x : a) //? 6
    use(x);
}

// A user's own containers.

template <class T> class Buffer {
  T *first, *last;

public:
  const T *begin() const { return first; }
  const T *end() const { return last; }
  std::size_t size() const { return last - first; }
};

template <class T> class Counted {
  T items[1000];
  int used;

public:
  const T *begin() const { return items; }
  const T *end() const { return items + used; }
  int size() const { return used; }
};

void own(const Buffer<int> &b, const Counted<int> &c) {
  for (int x : b) //? reads b.size()
    use(x);
  for (int x : c) //? reads c.size()
    use(x);
}

// Iterators that have outlived a change.

void inserted_before_the_loop() {
  std::list<int> l(2);
  auto it = l.begin(), end = l.end();
  l.push_back(0);
  for (; it != end; ++it) //? runs 3
    sum++;
}

void changed_and_cut_back(std::list<int> &l) {
  const auto size = l.size();
  auto it = l.begin();
  l.push_front(0);
  l.resize(size);
  for (; it != l.end(); ++it) //? l.size()=4 -> runs 3
    sum++;
}

void reversed_meanwhile(std::list<int> &l) {
  auto it = l.begin();
  l.reverse();
  for (; it != l.end(); ++it) //? l.size()=4 -> runs 1 | no-likely
    sum++;
}

void erased_behind(Tree &m) {
  for (auto it = m.begin(); it != m.end();) //? m.size()=6 -> runs 6
    m.erase(it++);
}

void stale_copy(std::list<int> &l) {
  auto it = l.begin();
  ++it;
  l.erase(l.begin());
  for (; it != l.end(); ++it) //? l.size()=4 -> runs 4
    sum++;
}

// The library runs the user's code.

static int limit;
struct Loud {
  ~Loud() { limit--; }
};

void destroyed(std::vector<Loud> &v) {
  limit = 10;
  for (int i = 0; i < limit; i++) //? runs 5 | no-likely
    v.pop_back();
}

void through_an_element() {
  int n = 10;
  std::vector<int *> v;
  v.push_back(&n);
  for (int i = 0; i < n; i++) //? runs 5
    --*v[0];
}

void through_a_wrapper() {
  int n = 10;
  std::vector<std::reference_wrapper<int>> v;
  v.emplace_back(n);
  for (int i = 0; i < n; i++) //? runs 5
    v[0].get()--;
}

void moved_from(std::vector<std::string> &v) {
  std::string s(40, 'x');
  for (std::size_t i = 0; i < s.size(); i++) //? runs 1 | no-likely
    v.push_back(std::move(s));
}

void shifted(Ints &v) {
  v[0] = 3;
  for (int i = 0; i < v[0]; i++) //? runs 1 | no-likely
    v.erase(v.begin());
}

void monotonic_stack(const Ints &all) {
  Ints highs;
  for (int each : all) {
    while (!highs.empty() && highs.back() < each) //? max-reads highs.size() | total-max-reads all.size()
      highs.pop_back();
    highs.push_back(each);
  }
}
