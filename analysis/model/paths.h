#pragma once

// What a file's path says of it.

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace scevd {

/// Where a package that brings its own Clang has that Clang's files, under its prefix.
constexpr std::string_view packagedResources = "/libexec/scevd/clang/";

/// Whether the path is one of those that the system's packages fill, or our own.
inline bool isInstalled(std::string_view path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.starts_with("/usr/bin/") || path.find(packagedResources) != std::string_view::npos;
}

inline bool isHeader(std::string_view path) {
  std::string extension(path.substr(std::min(path.rfind('.'), path.size())));
  for (char &letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  constexpr std::string_view known[] = {".h",   ".hh",  ".hpp", ".hxx", ".h++",
                                        ".inc", ".inl", ".ipp", ".tcc", ".tpp"};
  return std::ranges::count(known, extension) > 0;
}

} // namespace scevd
