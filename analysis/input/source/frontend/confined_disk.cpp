#include "analysis/input/source/frontend/confined_disk.h"

#include "analysis/input/source/frontend/command/resources.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

namespace vfs = llvm::vfs;

bool isWithin(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with('/'));
}

/// In rising order.
enum class Access : std::uint8_t {
  None,
  /// A folder that paths lead through.
  Pass,
  /// Clang's driver looks through GCC's installation to find the library's headers.
  Look,
  Read,
};

class ConfinedDisk final : public vfs::ProxyFileSystem {
public:
  explicit ConfinedDisk(std::vector<std::string> folders)
      : ProxyFileSystem(vfs::getRealFileSystem()), folders_(std::move(folders)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    const std::optional<std::string> real = resolve(path, Access::Pass);
    return real ? getUnderlyingFS().status(*real) : missing();
  }
  bool exists(const llvm::Twine &path) override { return bool(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    const std::optional<std::string> real = resolve(path, Access::Read);
    return real ? getUnderlyingFS().openFileForRead(*real) : missing();
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override {
    if (resolve(path, Access::Look))
      return getUnderlyingFS().dir_begin(path, error);
    error = missing();
    return {};
  }

  std::error_code getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &out) override {
    const std::optional<std::string> real = resolve(path, Access::Pass);
    if (!real)
      return missing();
    out.assign(real->begin(), real->end());
    return {};
  }

private:
  static std::error_code missing() {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }

  [[nodiscard]] Access accessTo(llvm::StringRef real) const {
    static const llvm::Regex headers("^/usr(/local|/lib/.+|/[^/]+-[^/]+)?/include(-fixed)?(/|$)");
    static const llvm::Regex gcc("^/usr/lib/gcc(-cross)?(/|$)");
    if (headers.match(real) || isWithin(real, builtInHeaders_) ||
        llvm::any_of(folders_, [&](const std::string &folder) { return isWithin(real, folder); }))
      return Access::Read;
    if (gcc.match(real)) // That one file tells the version.
      return real.ends_with("/crtbegin.o") ? Access::Read : Access::Look;
    const bool leadsThere =
        real == "/" || real == "/usr" || real == "/usr/bin" || isWithin(real, "/usr/lib") ||
        llvm::any_of(folders_, [&](const std::string &folder) { return isWithin(folder, real); });
    return leadsThere && llvm::sys::fs::is_directory(real) ? Access::Pass : Access::None;
  }

  /// The path without links, if it may be used so. `hidden/..` would tell that `hidden` exists.
  std::optional<std::string> resolve(const llvm::Twine &path, Access needed) {
    const std::string given = path.str();
    for (std::size_t at = given.find("/.."); at != std::string::npos;
         at = given.find("/..", at + 1))
      if (!linkFree(given.substr(0, at + 1), Access::Pass))
        return std::nullopt;
    return linkFree(given, needed);
  }

  std::optional<std::string> linkFree(const std::string &path, Access needed) {
    llvm::SmallString<256> real;
    if (getUnderlyingFS().getRealPath(path, real) || accessTo(real) < needed)
      return std::nullopt;
    return real.str().str();
  }

  std::vector<std::string> folders_;
  std::string builtInHeaders_ = clangResources() + "/include";
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> confinedDisk(std::vector<std::string> folders) {
  return llvm::makeIntrusiveRefCnt<ConfinedDisk>(std::move(folders));
}

} // namespace scevd
