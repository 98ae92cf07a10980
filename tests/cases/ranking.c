// Loops that take a ranking function or an invariant, each with a near miss.
#include <stdint.h>

int coin(void);

void two_queues(int a, int b) {
  while (a > 0) { //? unconditional | a=4 b=9 -> max 13 | a=4 b=9 -> runs 13
    if (b > 0) b--;
    else a--;
  }
}

void queue_refilled(int a, int b) {
  while (a > 0) { //? unknown
    if (b > 0) b--;
    else if (coin()) b = 3;
    else a--;
  }
}

void clock_face(int hours, int minutes) {
  int m = minutes;
  while (hours > 0) { //? unconditional | hours=3 minutes=5 -> max 18..23
    if (m > 0) {
      m--;
    } else {
      m = minutes;
      hours--;
    }
  }
}

void thrown_ball(int height, int speed) {
  while (height >= 0) { //? height=0 speed=3 -> max 8..10 | height=0 speed=3 -> runs 8
    height += speed;
    speed--;
  }
}

void ball_in_orbit(int height, int speed) {
  while (height >= 0) { //? unknown
    height += speed;
    if (coin()) speed--;
  }
}

void brackets(const char *s, int n) {
  int open = 0;
  for (int i = 0; i < n; i++) {
    if (s[i] == '(') open++;
    else
      while (open > 0 && coin()) open--; //? n=50 -> total-max 49..50
  }
}

void brackets_kept(const char *s, int n) {
  int open = 0;
  for (int i = 0; i < n; i++) {
    if (s[i] == '(') open++;
    else
      for (int k = open; k > 0; k--) coin(); //? n=50 -> total-max 625..2500
  }
}

void survivors(char *out) {
  int alive = 0;
  for (int i = 0; i < 40; i++)
    if (coin()) alive += 2;
  for (int j = 0; j < alive; j++) out[j] = 0; //? max 80
}

// The first inner loop ends only for n = 5, which the count of the second rests on.
void after_a_wait(uint64_t n) {
  for (int k = 0; k < 11; k++) {
    while (n != 5) coin();
    for (uint64_t j = 2; j <= n; j++) coin(); //? n=5 -> total 44 | total-reads 11 * max(n - 1, 0)
  }
}

int through_a_pointer(int n) {
  int sum = 0, *to = &sum;
  for (int i = 0; i < n; i++) *to += 3; //? n=4 -> exit sum 12
  return sum;
}

// With `check` ending the program at 0, the body starts a fifteenth time.
void ended_before_a_division(void (*check)(unsigned)) {
  unsigned size = 9, slot = 0, warm = 0;
  while (slot < 100) { //? max 15
    check(size);
    slot = (slot + 7) % size;
    if (warm < 5) warm++;
    else size--;
  }
}

// Its paths use up the budget, which leaves the quick answers.
void many_wraps(unsigned n, unsigned x, unsigned y, unsigned m) {
  while (n + y <= x + m && coin()) {
    if (m >= x + n) n--;
    x--;
  }
  while (x + n + 2 < 2 * m) n++;
  for (n = 0; n + 2 < m;) n *= 2;
  for (; m <= x; m++)
    while (n < 10) n++; //? max 10
}
