#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace scevd {

/// The part of the disk that remote clients may read: one folder, or nothing.
class Confinement {
public:
  /// Throws std::runtime_error if `folder` is given and is no folder.
  explicit Confinement(const std::optional<std::string> &folder);

  /// It has no symbolic link in its path.
  [[nodiscard]] const std::optional<std::filesystem::path> &root() const { return top; }

  /// Whether an absolute path leads into the root, and on its way through no folder beside it.
  /// Nothing outside the root is looked at, so the answer cannot tell what exists there.
  [[nodiscard]] bool allows(const std::filesystem::path &path) const;
  /// Throws RpcError unless the path is allowed.
  void require(const std::string &path) const;

private:
  std::optional<std::filesystem::path> top;
};

} // namespace scevd
