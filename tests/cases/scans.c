// Strings that are read in steps of varying size, with near misses that may step over the end.

int letters(const unsigned char *z) {
  int count = 0;
  while (*z) { //? strlen(z)=9 -> max 9
    count++;
    if (*z++ >= 0xc0)
      while ((*z & 0xc0) == 0x80) z++; //? strlen(z)=9 -> total-max 8..9
  }
  return count;
}

int escapes(const char *s) {
  int i;
  for (i = 0; s[i]; i++) //? strlen(s)=9 -> max 9
    if (s[i] == '\\' && s[i + 1]) i++;
  return i;
}

int escapes_the_end_too(const char *s) {
  int i;
  for (i = 0; s[i]; i++) //? unknown
    if (s[i] == '\\') i++;
  return i;
}

int comments(const char *z) {
  for (; *z; z++) //? strlen(z)=9 -> max 9..10
    if (z[0] == '/' && z[1] == '*') {
      z += 2;
      while (z[0] && (z[0] != '*' || z[1] != '/')) z++; //? has-total
      if (z[0] == 0) return 0;
      z++;
    }
  return 1;
}

void quotes_that_may_not_close(const char *z) {
  for (; *z; z++) //? unknown
    if (*z == '"')
      for (z++; *z && *z != '"';) z++; //? no-total
}

void words_with_a_store(const char *z, char *out) {
  while (*z) { //? unknown
    while (*z == ' ') z++;
    if (*z) *out++ = *z++;
  }
}

void goes_back(const char *z) {
  while (*z) { //? unknown
    if (*z == '<') z--;
    else z++;
  }
}

void backwards_to_a_space(const char *end) {
  while (end[-1] > ' ') end--; //? unknown
}

static int digits(const char *z, int *kind) {
  int i = 0;
  while (z[i] >= '0') { //? strlen(z)=9 -> max 9
    *kind = 1;
    i++;
  }
  return i;
}
int kind_of(const char *z) {
  int kind = 0;
  return digits(z, &kind) + kind;
}

struct token { const char *z; unsigned n; };
void keep(struct token *);
void trims_its_copy(struct token t) {
  while (t.n > 0 && t.z[t.n - 1] == ' ') t.n--; //? t.n=7 -> max 7
  keep(&t);
}

struct source { char *buffer; int (*fill)(char *); };
void moves_to_a_string_that_changes(struct source *s) {
  const char *z = "-";
  for (int same = 0; same < 3; z = s->buffer) { //? runs 101
    char c = *z;
    if (!c) break;
    s->fill(s->buffer);
    if (*z == c) same++;
  }
}

int rest_of_a_long_number(const char *z) {
  int value = 0;
  for (; *z >= '0' && *z <= '9'; z++)
    if ((value = value * 10 + *z - '0') > 9999) {
      while (*z >= '0' && *z <= '9') z++; //? strlen(z)=9 -> total-max 9
      break;
    }
  return value;
}

int rest_after_a_jump(const char *z) {
  for (; *z; z++)
    if (*z == '#') {
      for (z += 2; *z;) z++; //? no-total
      return 1;
    }
  return 0;
}

int rest_after_a_store(char *z, char *other) {
  for (; *z; z++)
    if (*z == '#') {
      *other = 'x';
      while (*z) z++; //? no-total
      return 1;
    }
  return 0;
}
