#include "analysis/input/source/frontend/command/resources.h"

#include "analysis/model/paths.h"

#include <filesystem>

namespace scevd {

const std::string &clangResources() {
  static const std::string folder = [] {
    std::string own =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().string();
    own += packagedResources;
    return std::filesystem::is_directory(own) ? own.substr(0, own.size() - 1)
                                              : SCEVD_CLANG_RESOURCES;
  }();
  return folder;
}

} // namespace scevd
