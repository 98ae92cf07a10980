// The input is IR text and then edits. An edit is `~`, four bytes that give its range, and its
// text.

#include "tests/unit/outline/mirror.h"

using namespace scevd;

namespace {

std::string_view takePart(std::string_view &input) {
  const std::string_view part = input.substr(0, input.find('~'));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

/// `A` is 0, `B` is 1, and so on.
std::uint32_t numberFrom(char c) { return static_cast<unsigned char>(c - 'A') % 64; }

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  std::string_view input(data, size);
  Mirror mirror{std::string(takePart(input))};
  for (int count = 0; count < 8 && !input.empty(); ++count)
    if (const std::string_view edit = takePart(input); edit.size() >= 4)
      mirror.replace(
          {{numberFrom(edit[0]), numberFrom(edit[1])}, {numberFrom(edit[2]), numberFrom(edit[3])}},
          edit.substr(4));
  return 0;
}
