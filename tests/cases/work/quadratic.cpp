// A line that ends in `warns` has the one warning of its function. No other line has any.
#include <algorithm>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

using Ints = std::vector<int>;
struct Node { Node *next; };
int sum;

void letters(const char *s) {
  for (std::size_t i = 0; i < std::strlen(s); i++) sum += s[i]; // warns
}
void suffixes(const char *s) {
  for (; *s; s++) sum += std::strlen(s); // warns
}
void packed_words(const char *s) {
  while (*s) s += std::strlen(s) + 1;
}
void joined(char *out, const char **words, int n) {
  for (int i = 0; i < n; i++) std::strcat(out, words[i]); // warns
}
void unique_ones(Ints &seen, int n) {
  for (int i = 0; i < n; i++)
    if (std::find(seen.begin(), seen.end(), i) == seen.end()) seen.push_back(i); // warns
}
void drained(Ints &v) {
  while (!v.empty()) v.erase(v.begin()); // warns
}
void prepended(Ints &v, int n) {
  for (int i = 0; i < n; i++) v.insert(v.begin(), i); // warns
}
static int first(Ints copy) { return copy[0]; }
void by_value(const Ints &v) {
  for (std::size_t i = 0; i < v.size(); i++) sum += first(v); // warns
}
static void append(Node *head, Node *node) {
  while (head->next) head = head->next;
  head->next = node;
}
void chained(Node *head, Node *nodes, int n) {
  for (int i = 0; i < n; i++) append(head, &nodes[i]); // warns
}

void written_out(const Ints &v) {
  for (int x : v)
    for (int y : v) sum += x * y;
}
void three_times(const char *s) {
  for (int i = 0; i < 3; i++) sum += std::strlen(s);
}
void each_word(const char **words, int n) {
  for (int i = 0; i < n; i++) sum += std::strlen(words[i]);
}
void at_the_end(Ints &v, const Ints &more, int n) {
  for (int i = 0; i < n; i++) v.insert(v.end(), more.begin(), more.end());
}
void queued(std::deque<int> &queue) {
  while (!queue.empty()) queue.erase(queue.begin());
}
struct Array {
  int size, room, *data;
  void grow();
  void push(int x) {
    if (size == room) grow();
    data[size++] = x;
  }
};
void Array::grow() {
  int *wider = new int[room *= 2];
  for (int i = 0; i < size; i++) wider[i] = data[i];
  data = wider;
}
void doubled(Array &a) {
  for (int i = 0; i < a.size && i < sum; i++) a.push(0);
}
