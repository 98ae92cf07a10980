// Definitions that another may replace.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void use(int);

const int default_limit = 4;
extern const int weak_limit __attribute__((weak, alias("default_limit")));
extern const int same_limit __attribute__((alias("default_limit")));
void aliases(void) {
  for (int i = 0; i < weak_limit; i++) use(i); //? runs 100
  for (int i = 0; i < same_limit; i++) use(i); //? 4
}

inline int limit(void) { return 4; }
static inline int own_limit(void) { return 4; }
inline void rest(void) {}
int ready;
void inlined(void) {
  for (int i = 0; i < limit(); i++) use(i); //? 4 | assumes no-interposition | assumes-no library
  for (int i = 0; i < own_limit(); i++) use(i); //? 4 | assumes-no no-interposition
}
void rests(void) {
  ready = 0;
  while (!ready) rest(); //? runs 1
}

void until_it_fails(void) {
  int *error = &errno;
  *error = 0;
  while (*error == 0) (void)!malloc((size_t)-1 / 2); //? runs 1
}

struct pool { int size; void *slot; };
void fill(struct pool *pool) {
  for (int i = 0; i < pool->size; i++) (void)!malloc(8); //? reads max(pool->size, 0) | assumes library
  for (int i = 0; i < 8; i++) pool->slot = malloc(8); //? 8 | assumes-no library
}

static int allocations;
void count_one(void) { allocations++; }
void until_counted(void) {
  allocations = 0;
  while (allocations < 5) (void)!malloc(8); //? runs 5
}

int length(const char *s) {
  int n = 0;
  for (size_t i = 0; i < strlen(s); i++) n++; //? reads strlen(s) | assumes library
  return n;
}

#pragma clang section data=".calibration" bss=".kept"
static int calibrated = 4;
static int kept;
#pragma clang section data="" bss=""
void keep(void) { kept = 3; }
void patched(void) {
  for (int i = 0; i < calibrated; i++) use(i); //? runs 100
  for (int i = 0; i < kept; i++) use(i); //? runs 100
}

int late(void) { return 3; }
void weak_later(void) {
  for (int i = 0; i < late(); i++) use(i); //? runs 9
}
int late(void) __attribute__((weak));

static inline int width(int n) { return __builtin_constant_p(n) ? 4 : 8; }
void by_optimiser(void) {
  for (int i = 0; i < width(1); i++) use(i); //? runs 8 | runs 4
}

static int in$assembly = 3;
void assembled(void) {
  in$assembly = 4;
  __asm__ volatile("movl $9, in$assembly(%%rip)" ::: "memory");
  for (int i = 0; i < in$assembly; i++) use(i); //? runs 9
}
