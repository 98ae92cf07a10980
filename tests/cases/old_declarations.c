// The library's routines, called with too few arguments by old-style declarations.
int fprintf();
int strnlen();

void too_few(int n) {
  for (int i = 0; i < n; i++) //? n=3 -> 3
    fprintf();
  int k = strnlen();
  if (k > 0)
    for (int i = 0; i < k; i++) //? reads k
      fprintf();
}
