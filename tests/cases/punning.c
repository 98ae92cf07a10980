// A struct that may lie in any object.

struct pair { int x, y; };
struct __attribute__((may_alias)) view { union { int n; float f; } u; };
struct view *view_of(void *);

void through_a_view(void) {
  struct pair own = {9, 0};
  struct view *v = view_of(&own);
  for (int i = 0; i < v->u.n; i++) //? unknown
    own.x = 20;
}
