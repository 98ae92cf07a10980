#pragma once

#include "analysis/input/source/frontend/files.h"
#include "analysis/source.h"

namespace scevd {

/// The folder that holds a project. What is remembered of a compile names paths from there, so
/// that a copy of the project elsewhere finds it.
class Checkout {
public:
  /// One that stands for no folder, and changes no text.
  Checkout() = default;
  /// The repository around the file, widened to hold the command's folder and database.
  Checkout(const CompileCommand &command, Files &files);

  [[nodiscard]] const std::string &folder() const { return folder_; }
  /// With a mark wherever the text has the folder's path.
  [[nodiscard]] std::string portable(llvm::StringRef text) const;
  [[nodiscard]] std::string local(llvm::StringRef path) const;

private:
  std::string folder_;
};

} // namespace scevd
