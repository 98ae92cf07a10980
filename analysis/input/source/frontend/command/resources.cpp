#include "analysis/input/source/frontend/command/resources.h"

#include "analysis/model/paths.h"

#include <filesystem>

namespace scevd {

std::string clangResources() {
  std::string own =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().string();
  own += packagedResources.substr(0, packagedResources.size() - 1);
  return std::filesystem::is_directory(own) ? own : SCEVD_CLANG_RESOURCES;
}

} // namespace scevd
