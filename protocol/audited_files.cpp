#include "protocol/audited_files.h"

#include <fnmatch.h>

#include <algorithm>

namespace scevd::auditing {
namespace {

using std::filesystem::path;

/// Only an absolute glob sees what lies above the folder, whose names are an accident.
bool matches(std::string glob, const path &file, const path &folder) {
  while (glob.ends_with('/'))
    glob.pop_back();
  const auto fits = [&](const path &name) {
    return fnmatch(glob.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
  };
  if (glob.starts_with('/'))
    return fits(file);
  const path nearby = file.lexically_proximate(folder);
  return fits(nearby) || fits("." / nearby) ||
         (glob.find('/') == std::string::npos && std::any_of(nearby.begin(), nearby.end(), fits));
}

} // namespace

bool isAssembly(const path &file) {
  constexpr std::string_view extensions[] = {".s", ".S", ".sx", ".asm", ".ASM", ".nasm"};
  return std::ranges::count(extensions, file.extension().native()) > 0;
}

std::optional<std::string> firstMatch(const std::vector<std::string> &globs, const path &file,
                                      const path &folder) {
  const auto glob =
      std::ranges::find_if(globs, [&](const auto &each) { return matches(each, file, folder); });
  return glob != globs.end() ? std::optional(*glob) : std::nullopt;
}

} // namespace scevd::auditing
