// Ways round a loop on which its counter stands still or goes back.
#include <stdint.h>

int coin(void);

void zero_step(const uint8_t *b, unsigned n) {
  for (unsigned at = 0; at < n;) //? n=9 -> hangs | reason step-may-be-zero
    at += b[at + 1];
}

void step_that_wraps(const uint8_t *b, uint16_t n) {
  for (uint16_t at = 0; at < n;) //? reason step-may-be-zero
    at += 4 + (b[at + 2] << 8 | b[at + 3]);
}

void step_that_is_checked(const int *b, int n) {
  for (int at = 0; at < n;) { //? unknown | no-reason step-may-be-zero
    if (b[at] == 0) break;
    at += b[at];
  }
}

void skipped_update(const char *alive, uint32_t mask) {
  while (mask) { //? mask=6 -> hangs | reason skipped-update
    if (!alive[__builtin_ctz(mask)]) continue;
    mask &= mask - 1;
  }
}

struct node { struct node *next; int dead; };

void skipped_link(struct node *p) {
  while (p) { //? reason skipped-update
    if (p->dead) continue;
    p = p->next;
  }
}

void flag(void) {
  int done = 0;
  while (!done) //? no-reason skipped-update | no-reason restarts
    if (coin()) done = 1;
}

void restart(int n) {
  for (int k = 0; k < n;) { //? reason restarts
    k++;
    if (coin()) k = 0;
  }
}

void restart_before_the_step(int n) {
  for (int k = 0; k < n; k++) //? reason restarts
    if (coin()) k = -1;
}

void jump_to_the_end(const int *b, int n) {
  for (int k = 0; k < n;) //? no-reason restarts
    k = coin() ? n : k + b[k];
}
