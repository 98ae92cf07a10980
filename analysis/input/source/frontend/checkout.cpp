#include "analysis/input/source/frontend/checkout.h"

#include <llvm/Support/Path.h>

namespace scevd {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

/// No flag or path has it.
constexpr StringRef mark("\0\1\0", 3);

bool holds(StringRef folder, StringRef other) {
  return other.consume_front(folder) && (other.empty() || other.starts_with('/'));
}

} // namespace

Checkout::Checkout(const CompileCommand &command, Files &files) {
  StringRef root = path::parent_path(command.file);
  for (StringRef above = root; above.size() > 1; above = path::parent_path(above))
    if (files.exists(above + "/.git")) {
      root = above;
      break;
    }
  const auto isWideEnough = [&] {
    return holds(root, command.directory) &&
           (!command.origin.starts_with('/') || holds(root, command.origin));
  };
  while (root.size() > 1 && !isWideEnough())
    root = path::parent_path(root);
  // Results name files without links, and a literal spells some characters otherwise.
  llvm::SmallString<256> real;
  if (root.size() > 1 && root != "/usr" && !isInstalled(root.str() + "/") &&
      root.find_first_of("\\\"\n") == StringRef::npos && !files.getRealPath(root, real) &&
      real == root)
    folder_ = root;
}

std::string Checkout::portable(StringRef text) const {
  std::string result;
  while (!folder_.empty() && text.contains(folder_)) {
    const auto [before, after] = text.split(folder_);
    const bool isWhole = after.empty() || after[0] == '/' || after[0] == '\0' || after[0] == '=';
    result.append(before).append(isWhole ? mark : StringRef(folder_));
    text = after;
  }
  return result.append(text);
}

std::string Checkout::local(StringRef path) const {
  std::string result;
  for (; path.contains(mark); path = path.split(mark).second)
    result.append(path.split(mark).first).append(folder_);
  return result.append(path);
}

} // namespace scevd
