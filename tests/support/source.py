"""C and C++ for tests, and what they read from the answers."""

import json


def counted(name, bound):
    return f"void {name}(int *a) {{\n  for (int i = 0; i < {bound}; i++)\n    a[i] = i;\n}}\n"


TEMPLATE = """template <int N> void fill(int *a) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < N; j++)
      a[j] = i;
}
template void fill<4>(int *);
template void fill<8>(int *);
"""

# Keeps the compiler busy for minutes, in little memory.
SLOW_TO_COMPILE = """constexpr bool spin() {
  for (unsigned i = 0; i < 4000000000u; i++)
    continue;
  return true;
}
static_assert(spin());
"""
SLOW_FLAGS = ["-fconstexpr-steps=2000000000"]


def counts(loops):
    return [(loop["tripCount"]["exact"] or {}).get("text") for loop in loops]


def write_database(folder, files, *flags):
    entries = [
        {"directory": str(file.parent), "file": file.name, "arguments": ["cc", *flags, file.name]}
        for file in files
    ]
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(entries))
