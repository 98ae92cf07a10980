#include "protocol/audited_files.h"

#include <fnmatch.h>

#include <algorithm>

namespace scevd::auditing {
namespace {

using std::filesystem::path;

bool hasExtension(const path &file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, file.extension().string()) > 0;
}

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
  return hasExtension(file, {".s", ".S", ".sx", ".asm", ".ASM", ".nasm"});
}

bool isHeader(const path &file) {
  return hasExtension(
      file, {".h", ".H", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp"});
}

std::optional<std::string> firstMatch(const std::vector<std::string> &globs, const path &file,
                                      const path &folder) {
  const auto glob =
      std::ranges::find_if(globs, [&](const auto &each) { return matches(each, file, folder); });
  return glob != globs.end() ? std::optional(*glob) : std::nullopt;
}

} // namespace scevd::auditing
