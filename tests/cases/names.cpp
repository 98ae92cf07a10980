// A name in a formula, compiled at the loop's head, has the value that the formula uses.
#include <array>
#include <cstddef>
#include <memory>
#include <set>
#include <utility>
#include <vector>

int pick();

// Closures

struct Limit {
  static auto of(int n) {
    return [n] { return n; };
  }
};

void between_two_closures(const decltype(Limit::of(0)) &lo, const decltype(Limit::of(0)) &hi) {
  int sum = 0;
  for (int i = lo(); i < hi(); i++) //? runs 7 | reason unnamed-value
    sum++;
}

int stale_capture(int n, int sum) {
  auto limit = [n] { return n; };
  n = 1;
  for (int i = 0; i < limit(); i++) //? n=9 -> 9 | lacks n
    sum += n;
  return sum;
}

auto capture_of_a_capture(int n, int sum) {
  auto limit = [n] { return n; };
  return [limit, n = 1, sum]() mutable {
    for (int i = 0; i < limit(); i++) //? n=1 -> runs 9
      sum += n;
  };
}

auto hidden_capture(int n, int sum) {
  return [n, twice = 2 * n, sum]() mutable {
    for (int i = 0; i < twice; i++) //? reads max(twice, 0)
      sum++;
    int m = n + 1;
    {
      int n = 1;
      for (int i = 0; i < m; i++) //? reads max(m, 0)
        sum += n;
    }
  };
}

template <class... T> auto captured_pack(T... ends) {
  return [ends...](int sum) {
    for (int i = 0; i < (ends - ...); i++) //? lacks ends
      sum++;
    return sum;
  };
}
int use_captured_pack(int a, int b) { return captured_pack(a, b)(0); }

// Hidden names

int by_a_binding(int n, std::pair<int, int> both, int sum) {
  int m = n + 1;
  {
    auto [n, k] = both;
    for (int i = 0; i < m; i++) //? reads max(m, 0)
      sum += n;
  }
  return sum;
}

int by_an_enumerator(int n, int sum) {
  int m = n + 1;
  {
    enum { n = 1 };
    for (int i = 0; i < m; i++) //? reads max(m, 0)
      sum += n;
  }
  return sum;
}

struct Counted {
  int n;
  int size() const { return n; }

  int by_a_binding(std::pair<int, int> both, int sum) {
    auto [n, k] = both;
    for (int i = 0; i < size(); i++) //? reads max(this->n, 0)
      sum += n;
    return sum;
  }
  int by_a_type(int sum) {
    using n = int;
    for (n i = 0; i < size(); i++) //? reads max(this->n, 0)
      sum++;
    return sum;
  }
  template <int n> int by_a_template_parameter(int sum) {
    for (int i = 0; i < size(); i++) //? reads max(this->n, 0)
      sum += n;
    return sum;
  }
  auto around_a_lambda(int n) {
    return [this](int sum) {
      for (int i = 0; i < size(); i++) //? reads max(this->n, 0)
        sum++;
      return sum;
    };
  }
};
int use_counted(Counted &c) { return c.by_a_template_parameter<1>(0) + c.around_a_lambda(1)(0); }

int depth;
namespace far {
int depth;
inline int get() { return depth; }
} // namespace far
namespace {
int unlisted;
}
void set_unlisted(int to) { unlisted = to; }
inline int get_unlisted() { return unlisted; }

int by_a_using(int sum) {
  {
    using far::depth;
    sum += depth;
  }
  for (int i = 0; i < far::get(); i++) //? reads max(far::depth, 0)
    sum++;
  for (int i = 0; i < get_unlisted(); i++) //? reads max(::unlisted, 0)
    sum++;
  return sum;
}

namespace near {
namespace far {
int depth;
}
int by_a_namespace(int sum) {
  for (int i = 0; i < ::far::get(); i++) //? reads max(::far::depth, 0)
    sum++;
  return sum;
}
} // namespace near

// Bases

template <int K> struct Slot {
  int v;
};
struct Two : Slot<0>, Slot<1> {};

int instances_of_one_template(Two &t, int sum) {
  for (int i = t.Slot<0>::v; i < t.Slot<1>::v; i++) //? reads max(t.Slot<1>::v - t.Slot<0>::v, 0)
    sum++;
  return sum;
}

struct Left : Counted {};
struct Right : Counted {};
struct Both : Left, Right {};

int repeated_base(Both &b, int sum) {
  for (int i = b.Left::n; i < b.Right::n; i++) //? reads max(b.Right::n - b.Left::n, 0)
    sum++;
  return sum;
}

template <class T> struct Shape {
  int id;
  T &self() { return *static_cast<T *>(this); }
  int downcast(int sum) {
    for (int i = 0; i < self().sides; i++) //? reason unnamed-value
      sum++;
    return sum;
  }
};
struct Square : Shape<Square> {
  int sides;
};
int use_square(Square &s) { return s.downcast(0); }

template <class T> struct Dependent : T {
  int base_is_not_searched(int sum) {
    for (int i = 0; i < this->n; i++) //? reads max(this->n, 0)
      sum++;
    return sum;
  }
};
template struct Dependent<Counted>;

class Private {
public:
  int length() const { return length_; }
  int own(int sum) {
    for (int i = 0; i < length(); i++) //? reads max(length_, 0)
      sum++;
    return sum;
  }

private:
  int length_;
};

int by_its_getter(Private &p, int sum) {
  for (int i = 0; i < p.length(); i++) //? reads max(p.length(), 0)
    sum++;
  return p.own(sum);
}

class Spent {
public:
  int length() const && { return length_; }
  bool covers(int i) const { return i < length_; }

private:
  int length_;
};

int getter_of_temporaries(Spent &p, int sum) {
  for (int i = 0; p.covers(i); i++) //? lacks length()
    sum++;
  return sum;
}

// The library

struct Pairs : std::vector<int> {
  std::size_t size() const { return vector::size() / 2; }
};

int own_size(Pairs &v, int sum) {
  for (int x : v) //? reads v.vector::size()
    sum += x;
  return sum;
}

struct Plain : std::vector<int> {
  int local_named_size(int size) {
    for (int x : *this) //? reads this->size()
      size += x;
    return size;
  }
};

struct FromOne : std::array<int, 4> {
  int operator[](int i) const { return array::operator[](i - 1); }
};

int own_subscript(FromOne &a, int sum) {
  for (int i = 0; i < a[2]; i++) //? lacks a[1]
    sum++;
  return sum;
}

struct Shifted {
  int *first;
  int *data() const { return first; }
  int operator[](int i) const { return first[i + 1]; }
};

int own_data(Shifted &s, int sum) {
  for (int i = 0; i < s[1]; i++) //? reads max(s.first[2], 0)
    sum++;
  return sum;
}

struct __normal_iterator {
  int _M_current;
};

int named_like_the_library(__normal_iterator &it, int sum) {
  for (int i = 0; i < it._M_current; i++) //? reads max(it._M_current, 0)
    sum++;
  return sum;
}

struct Order {
  std::size_t _M_node_count;
  bool operator()(int a, int b) const { return a < b; }
};

int inside_a_comparator(std::set<int, Order> &s, int sum) {
  for (std::size_t i = 0; i < s.key_comp()._M_node_count; i++) //? lacks s.size()
    sum++;
  return sum;
}

struct Pool {
  int size;
  void operator()(Counted *) const;
};

int deleter_by_reference(std::unique_ptr<Counted, Pool &> &p, int sum) {
  for (int i = 0; i < p.get_deleter().size; i++) //? lacks p.size
    sum++;
  return sum;
}

int owned_array(const std::unique_ptr<Pool[]> &pools, const std::shared_ptr<int[]> &sizes, int sum) {
  for (int i = 0; i < pools[0].size; i++) //? reads max(pools[0].size, 0)
    sum++;
  for (int i = 0; i < sizes[0]; i++) //? reads max(sizes[0], 0)
    sum++;
  return sum;
}

#define POINTEE *rows()
std::vector<int> *rows();
int range_from_a_macro(int sum) {
  for (int x : POINTEE) //? reads (POINTEE).size()
    sum += x;
  return sum;
}

struct Rgb {
  char r, g, b;
};

int elements_of_one_vector(std::vector<Rgb> &pixels, int sum) {
  for (Rgb &pixel : pixels) //? reads pixels.size() | assumes-no in-bounds
    sum += pixel.r;
  return sum;
}

// Unset variables

void set_if(bool wanted, int &target, int value) {
  if (wanted)
    target = value;
}

int unset_by_a_callee(bool keep, int sum) {
  int k = pick(), saved;
  set_if(keep, saved, k);
  while (k-- > 0) //? reads max(k, 0)
    sum += keep ? saved : 0;
  return sum;
}

namespace tuning { int rounds; }
static int rounds_now() { return tuning::rounds; }
template <class tuning> struct Tuned {
  int run() { int c = 0; for (int i = 0; i < rounds_now(); i++) c++; return c; } //? reads max(::tuning::rounds, 0)
};
template struct Tuned<int>;

enum class Lane : unsigned char { Left, Right };
int by_a_scoped_enum(const int *sizes, Lane lane, int sum) {
  for (int i = 0; i < sizes[static_cast<int>(lane)]; i++) //? reads max(sizes[(long long)lane], 0)
    sum++;
  return sum;
}
