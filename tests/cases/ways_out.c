// The second return of setjmp, and jumps to the statement after a loop.
#include <setjmp.h>

jmp_buf point;
int left;
void work(void);

void until_jump(void) {
  if (setjmp(point)) return;
  for (;;) work(); //? runs 3 | reason longjmp
}

void cut_short(void) {
  if (setjmp(point)) return;
  for (int i = 0; i < 9; i++) work(); //? runs 3 | max 9
}

void guarded_trips(void) {
  for (int i = 0; i < 4; i++) { //? 4
    if (setjmp(point)) continue;
    work();
  }
}

void jumps_back_in(void) {
  for (int i = 0; i < 4; i++) { //? runs 4
    if (setjmp(point)) continue;
    if (i == 2) longjmp(point, 1);
  }
}

static void retry(int *i) {
  for (*i = 0; *i < 4; ++*i) { //? runs 54
    if (setjmp(point)) continue;
    if (left-- > 0) { --*i; longjmp(point, 1); }
  }
}
void retries(void) { int i; retry(&i); }

void before_setjmp(void) {
  for (int i = 0; i < 9; i++) work(); //? 9
  setjmp(point);
}

int found(int k) {
  int i;
  for (i = 0; i < 10; i++) //? k=3 -> no-exit-value i
    if (i == k) { i = 99; goto out; }
out:
  return i;
}

int skipped(int k) {
  int i = 0;
  if (k) goto out;
  for (; i < 10; i++) left++; //? exit i 10
out:
  return i;
}

void tangle(unsigned short n) {
  unsigned short i = 0, j = n, k = 0;
first: //? runs 2
  if (++i < n) goto first;
  goto forward;
back: //? runs 2
  if (++j < 9) goto back;
forward: //? runs 2
  if (++k < n) goto first;
last: //? runs 2
  switch (j++) { case 0: goto back; case 1: goto last; }
}

static void step(void) { if (++left == 4) longjmp(point, 1); }
void jumps_in_callee(void) {
  if (setjmp(point)) return;
  for (;;) step(); //? runs 4
}

sigjmp_buf alarmed;
void until_signal(void) {
  if (sigsetjmp(alarmed, 1)) return;
  for (long i = 0; i < 100000000000; i++) left ^= 1; //? runs 5 | reason longjmp
}

void quit(void) {
  for (;;) __asm__ volatile("syscall"); //? assumes calls-return
}

void setjmp_in_test(void) {
  while (setjmp(point) < 5) longjmp(point, ++left); //? runs 5
  for (int i = 0; setjmp(point) < 9; i++) { //? runs 15
    work();
    if (i == 2) break;
  }
}
