#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

namespace scevd {

/// Only an absolute glob sees what lies above the folder, whose names are an accident.
inline bool matchesGlob(std::string glob, const std::filesystem::path &file,
                        const std::filesystem::path &folder) {
  while (glob.ends_with('/'))
    glob.pop_back();
  const auto fits = [&](const std::filesystem::path &name) {
    return fnmatch(glob.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
  };
  if (glob.starts_with('/'))
    return fits(file);
  const std::filesystem::path nearby = file.lexically_proximate(folder);
  return fits(nearby) || fits("." / nearby) ||
         (glob.find('/') == std::string::npos && std::any_of(nearby.begin(), nearby.end(), fits));
}

} // namespace scevd
