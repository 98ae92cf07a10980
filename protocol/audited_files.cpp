#include "protocol/audited_files.h"

#include "analysis/model/glob.h"

#include <algorithm>

namespace scevd::auditing {

using std::filesystem::path;

bool isAssembly(const path &file) {
  constexpr std::string_view extensions[] = {".s", ".S", ".sx", ".asm", ".ASM", ".nasm"};
  return std::ranges::count(extensions, file.extension().native()) > 0;
}

std::optional<std::string> firstMatch(const std::vector<std::string> &globs, const path &file,
                                      const path &folder) {
  const auto glob = std::ranges::find_if(
      globs, [&](const auto &each) { return matchesGlob(each, file, folder); });
  return glob != globs.end() ? std::optional(*glob) : std::nullopt;
}

} // namespace scevd::auditing
