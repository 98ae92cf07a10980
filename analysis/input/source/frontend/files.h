#pragma once

#include "analysis/model/paths.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace scevd {

/// `path` as seen from `directory`, without `.` and `..`.
std::string absolutePath(llvm::StringRef directory, llvm::StringRef path);

/// What a path held when it was looked at.
struct Stamp {
  /// Of the file's kind, identity, size and time; or, if `ofContent`, of its bytes.
  std::uint64_t hash = 0;
  bool ofContent = false;
};

/// By absolute path.
using Stamps = llvm::StringMap<Stamp>;

/// The one file system behind every read of a compile: the disk, with the request's texts in
/// place of their files under whatever name those are reached. Devices and pipes cannot be opened.
class Files : public llvm::vfs::ProxyFileSystem {
public:
  /// `texts` must outlive all reads.
  Files(const std::map<std::string, std::string> &texts,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return bool(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override;
  std::error_code getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &real) override;
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return directory_; }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &path) override;

  /// Sets where relative paths start. The folder need not exist.
  void enter(const llvm::Twine &folder) { directory_ = resolve(folder); }
  /// Has the file at `target` appear at `path` too. Both are absolute.
  void link(const std::string &path, const std::string &target) { links_[path] = target; }
  bool isFile(const llvm::Twine &path);
  bool areSame(const llvm::Twine &first, const llvm::Twine &second);

  /// Stamps every path that `work` looks at, present or not, except the file `ignored`.
  Stamps record(llvm::StringRef ignored, llvm::function_ref<void()> work);
  bool areUnchanged(const Stamps &stamps);

  /// What a stamped path holds, in terms that another machine can share.
  struct Content {
    std::uint64_t hash = 0;
    /// Both only for what the project has: its path without links, and which file it is.
    std::string real;
    std::optional<llvm::sys::fs::UniqueID> file;
  };
  Content contentOf(const std::string &path);
  [[nodiscard]] const std::map<std::string, std::string> &links() const { return links_; }

private:
  struct Entry {
    llvm::ErrorOr<llvm::vfs::Status> status;
    const std::string *text = nullptr;
  };

  [[nodiscard]] std::string resolve(const llvm::Twine &path) const;
  Entry find(const std::string &path);
  /// Like `find`, and recorded.
  Entry lookAt(const std::string &path);
  Stamp stamp(const std::string &path, const Entry &entry, bool ofContent);

  std::string directory_ = "/";
  std::map<std::string, std::string> links_;
  /// The texts whose files are not on disk.
  llvm::vfs::InMemoryFileSystem unsaved_;
  std::map<llvm::sys::fs::UniqueID, const std::string *> texts_;
  std::vector<Stamps *> recordings_;
};

} // namespace scevd
