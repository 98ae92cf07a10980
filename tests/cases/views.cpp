// What C++17 and C++20 add to the library, and coroutines.
#include <algorithm>
#include <chrono>
#include <coroutine>
#include <map>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

using Ints = std::vector<int>;
void use(int);
int sum;

void views(const Ints &v, const std::map<int, int> &m, std::string_view text, unsigned n) {
  for (int x : v | std::views::reverse) //? reads v.size()
    sum += x;
  for (int x : v | std::views::drop(2)) //? v.size()=9 -> 7 | v.size()=1 -> 0
    sum += x;
  for (int x : std::views::iota(0U, n) | std::views::take(4)) //? n=9 -> 4 | n=3 -> 3
    sum += x;
  for (int x : m | std::views::values) //? reads m.size()
    sum += x;
  for (int x : std::views::all(v) | std::views::transform([](int y) { return -y; }) | std::views::take(3)) //? v.size()=2 -> 2
    sum += x;
  for (int x : v | std::views::take_while([](int y) { return y > 0; })) //? v.size()=9 -> max 9 | v.size()=9 -> runs 0
    sum += x;
  for (int x : v | std::views::filter([](int y) { return y > 0; })) //? v.size()=9 -> runs 4
    sum += x;
  for (int x : std::ranges::subrange(v.begin(), v.end())) //? reads v.size()
    sum += x;
  for (char c : text) //? reads text.size()
    sum += c;
}

void spans(const Ints &v, const std::string &s) {
  for (int x : std::span(v).subspan(1)) //? v.size()=9 -> 8
    use(x);
  for (char c : std::string_view(s)) //? unconditional | omits _M_
    use(c);
  for (std::ptrdiff_t i = 0; i < std::ssize(v); i++) //? v.size()=9 -> likely 9
    use(0);
}

void orders(const Ints &v, std::chrono::milliseconds d, int a, int b) {
  for (auto p = v.begin(); p < v.end(); p += 2) //? reads ceil(v.size() / 2)
    sum += *p;
  for (std::chrono::seconds t{0}; t < d; ++t) //? d.count()=2500 -> 3
    use(0);
  for (; (a <=> b) <= 0; a++) //? a=1,b=4 -> 4
    use(a);
}

struct Feed {
  struct promise_type {
    Feed get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Feed yields(int n) {
  for (int i = 0; i < n; ++i) { //? reads max(n, 0) | assumes calls-return
    use(i);
    co_yield i;
  }
}

Feed changes_its_parameter(int n) {
  n *= 2;
  co_yield 0;
  while (n > 0) //? reads max(n, 0) or max(2 * n, 0)
    sum += n--;
}

Feed shares_its_bound(const int &n) {
  for (int i = 0; i < n; ++i) //? unknown | likely-reads max(n, 0)
    co_yield i;
}
