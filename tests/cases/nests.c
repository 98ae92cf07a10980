// A loop may rely on nothing undefined having happened before it, but not on what comes later.
#include <stdint.h>

void counter_beyond_its_bound(int n) {
  for (int i = 0; i != n; i++) {
    for (int j = n - i; j >= 0; j--) { //? n=-1,i=1 -> runs 0
    }
    for (int j = 0; j < 4; j++) { //? n=-1 -> runs 4
    }
  }
}

void range_of_such_a_counter(uint16_t from) {
  for (int i = from; i != 10; i++) {
    uint16_t j = 0;
    do { //? from=500,i=500 -> runs 501
      j++;
    } while (i + 1 > j);
  }
}

void stepping_over(void) {
  for (int i = 1; i != 4; i += 3)
    for (int j = i; j != i + 4; j += 3)
      for (uint16_t k = 0; k < j + 1; k++) { //? runs 20
      }
}

void bound_that_is_hit(void) {
  for (int i = 0; i != 10; i++)
    for (int j = 0; j < i; j++) { //? max 9 | total 45
    }
}

void overflow_after_the_inner_loop(int n) {
  for (int i = 2147483645; i < n; i += 3)
    for (int j = 0; j < 5; j++) { //? n=2147483646 -> runs 5
    }
}
