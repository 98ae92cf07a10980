// usage: run_sql DATABASE SCRIPT. Any statement that fails ends the run with its error.
#include <stdio.h>

int sqlite3_open(const char *path, void **db);
int sqlite3_exec(void *db, const char *sql, int (*row)(void *, int, char **, char **), void *,
                 char **error);
int sqlite3_close(void *db);

/// With a callback, SQLite turns every result into text.
static int takeRow(void *context, int count, char **values, char **names) { return 0; }

int main(int argc, char **argv) {
  static char script[1 << 16];
  void *db;
  char *error = "cannot open the database or the script";
  FILE *file = fopen(argv[2], "r");
  if (!file || !fread(script, 1, sizeof script - 1, file) || sqlite3_open(argv[1], &db) ||
      sqlite3_exec(db, script, takeRow, 0, &error)) {
    fprintf(stderr, "run_sql: %s\n", error);
    return 1;
  }
  return sqlite3_close(db);
}
