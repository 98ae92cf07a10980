// An exception that the function catches is a way out of a loop. One that it lets pass is not.
#include <cstdlib>
#include <vector>

void pull();
struct Guard { ~Guard(); };

void drain() {
  while (true) { //? runs 4 | reason exception
    try { pull(); } catch (...) { break; }
  }
}

[[noreturn]] void drain_and_stop() {
  for (;;) { //? runs 4
    try { pull(); } catch (int) { break; }
  }
  std::exit(0);
}

int around() {
  int i = 0;
  try {
    for (; i < 10; i++) pull(); //? runs 3 | max 10 | reason exception
  } catch (...) {
  }
  return i;
}

int counter() {
  int i;
  for (i = 0; i < 10; i++) { //? runs 4 | no-exit-value i
    try { pull(); } catch (...) { break; }
  }
  return i;
}

void peek(const std::vector<int> &cells) {
  for (size_t i = 0; i < cells.size(); ++i) { //? cells.size()=10 -> 8
    try { (void)cells.at(i + 3); } catch (...) { break; }
  }
}

static void attempt() { Guard guard; pull(); }
void retry() {
  for (;;) { //? runs 1
    try { attempt(); break; } catch (...) {}
  }
  for (int i = 0; i < 5; i++) { //? runs 1 | max 5
    try { attempt(); break; } catch (...) {}
  }
}

void swallowed() {
  for (int i = 0; i < 10; i++) { //? 10
    try { pull(); } catch (...) {}
  }
}

int only_cleaned_up(const std::vector<int> &cells) {
  Guard guard;
  int sum = 0;
  for (int i = 0; i < 10; i++) { //? 10 | assumes calls-return
    pull();
    sum += cells.at(i);
  }
  return sum;
}

void ends_the_program() noexcept {
  for (int i = 0; i < 10; i++) pull(); //? 10 | assumes calls-return
}

void in_handler() {
  try { pull(); } catch (...) {
    for (int tries = 0; tries < 3; tries++) { //? runs 1 | no-exit-value tries
      try { pull(); break; } catch (...) {}
    }
    throw;
  }
}

[[gnu::pure]] int checked(int);
int pure_may_throw() {
  int sum = 0;
  for (int i = 0; i < 100; i++) { //? runs 4
    try { sum += checked(i); } catch (...) { break; }
  }
  return sum;
}

int past_a_destructor(int n) {
  int sum = 0;
  {
    Guard guard;
    for (int i = 0; i < n; i++) { //? n=10 -> no-exit-value sum
      sum += 2;
      if (i == 3) goto out;
    }
  }
out:
  return sum;
}
