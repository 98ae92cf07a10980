#include "analysis/input/source/frontend/files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace scevd {
namespace {

using llvm::vfs::Status;

/// A file this new may change again without getting a new time.
constexpr std::chrono::seconds clockTick{2};

/// The daemon's own limit for a file.
constexpr std::uint64_t mostBytes = std::uint64_t{1} << 30;

/// After a folder's path, it stands for the names in that folder.
constexpr llvm::StringLiteral listing = "/*";

class TextFile : public llvm::vfs::File {
public:
  TextFile(Status status, const std::string &text) : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }
  std::error_code close() override { return {}; }

private:
  Status status_;
  const std::string &text_;
};

} // namespace

std::string absolutePath(llvm::StringRef directory, llvm::StringRef path) {
  llvm::SmallString<256> result(path);
  llvm::sys::path::make_absolute(directory, result);
  llvm::sys::path::remove_dots(result, true);
  return result.str().str();
}

Files::Files(const std::map<std::string, std::string> &texts,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk)
    : ProxyFileSystem(std::move(disk)) {
  for (const auto &[path, text] : texts) {
    if (!find(path).status)
      unsaved_.addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(""));
    if (auto status = find(path).status; status && !status->isDirectory())
      texts_[status->getUniqueID()] = &text;
  }
}

std::string Files::resolve(const llvm::Twine &path) const {
  llvm::SmallString<256> result;
  path.toVector(result);
  llvm::sys::path::make_absolute(directory_, result);
  std::string absolute(result);
  const auto link = links_.find(absolute);
  return link != links_.end() ? link->second : absolute;
}

Files::Entry Files::find(const std::string &path) {
  auto status = getUnderlyingFS().status(path);
  if (!status)
    status = unsaved_.status(path);
  if (status)
    if (auto text = texts_.find(status->getUniqueID()); text != texts_.end())
      return {Status::copyWithNewSize(*status, text->second->size()), text->second};
  return {status};
}

Files::Entry Files::lookAt(const std::string &path) {
  Entry entry = find(path);
  for (Stamps *stamps : recordings_) {
    if (stamps->contains(path))
      continue;
    bool isNew = entry.status && entry.status->getLastModificationTime() + clockTick >
                                     std::chrono::system_clock::now();
    (*stamps)[path] = stamp(path, entry, entry.text || isNew);
  }
  return entry;
}

Stamp Files::stamp(const std::string &path, const Entry &entry, bool ofContent) {
  if (entry.text)
    return {llvm::xxh3_64bits(*entry.text), true};
  if (llvm::StringRef folder = path; !entry.status && folder.consume_back(listing)) {
    std::uint64_t names = 0;
    std::error_code error;
    for (auto each = getUnderlyingFS().dir_begin(folder, error);
         !error && each != llvm::vfs::directory_iterator(); each.increment(error))
      names += llvm::xxh3_64bits(llvm::sys::path::filename(each->path()));
    return {names};
  }
  if (!entry.status)
    return {0};
  const Status &status = *entry.status;
  if (!status.isRegularFile())
    return {1};
  if (ofContent && status.getSize() <= mostBytes)
    if (auto buffer = getUnderlyingFS().getBufferForFile(path, -1, false, true))
      return {llvm::xxh3_64bits((*buffer)->getBuffer()), true};
  return {llvm::hash_combine(status.getUniqueID().getFile(), status.getSize(),
                             status.getLastModificationTime().time_since_epoch().count())};
}

llvm::ErrorOr<Status> Files::status(const llvm::Twine &path) {
  auto status = lookAt(resolve(path)).status;
  return status ? Status::copyWithNewName(*status, path) : status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> Files::openFileForRead(const llvm::Twine &path) {
  std::string resolved = resolve(path);
  Entry entry = lookAt(resolved);
  if (!entry.status)
    return entry.status.getError();
  if (entry.text)
    return std::make_unique<TextFile>(Status::copyWithNewName(*entry.status, path), *entry.text);
  if (!entry.status->isRegularFile())
    return std::make_error_code(entry.status->isDirectory() ? std::errc::is_a_directory
                                                            : std::errc::not_supported);
  if (entry.status->getSize() > mostBytes)
    return std::make_error_code(std::errc::file_too_large);
  return llvm::vfs::File::getWithPath(getUnderlyingFS().openFileForRead(resolved), path);
}

llvm::vfs::directory_iterator Files::dir_begin(const llvm::Twine &path, std::error_code &error) {
  lookAt(resolve(path) + listing.str());
  return getUnderlyingFS().dir_begin(resolve(path), error);
}

std::error_code Files::getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &real) {
  return getUnderlyingFS().getRealPath(resolve(path), real);
}

std::error_code Files::setCurrentWorkingDirectory(const llvm::Twine &path) {
  enter(path);
  return {};
}

bool Files::isFile(const llvm::Twine &path) {
  auto found = status(path);
  return found && found->isRegularFile();
}

bool Files::areSame(const llvm::Twine &first, const llvm::Twine &second) {
  auto same = equivalent(first, second);
  return same && *same;
}

Stamps Files::record(llvm::StringRef ignored, llvm::function_ref<void()> work) {
  Stamps stamps;
  {
    recordings_.push_back(&stamps);
    llvm::scope_exit stop([&] { recordings_.pop_back(); });
    work();
  }
  if (auto status = find(ignored.str()).status)
    for (auto next = stamps.begin(); next != stamps.end();) {
      auto stamp = next++;
      if (llvm::sys::path::filename(stamp->first()) != llvm::sys::path::filename(ignored))
        continue;
      if (auto other = find(stamp->first().str()).status; other && other->equivalent(*status))
        stamps.erase(stamp);
    }
  return stamps;
}

bool Files::areUnchanged(const Stamps &stamps) {
  return llvm::all_of(stamps, [&](const auto &old) {
    std::string path = old.first().str();
    return stamp(path, lookAt(path), old.second.ofContent).hash == old.second.hash;
  });
}

Files::Content Files::contentOf(const std::string &path) {
  // The system's files are many, and an update gives them new inodes.
  static llvm::StringMap<std::pair<std::uint64_t, std::uint64_t>> ofSystem;
  const Entry entry = find(path);
  if (!entry.status || entry.text || !isInstalled(path)) {
    llvm::SmallString<256> real;
    const bool isReal = entry.status && !getUnderlyingFS().getRealPath(path, real);
    return {stamp(path, entry, true).hash, isReal ? real.str().str() : "",
            entry.status ? std::optional(entry.status->getUniqueID()) : std::nullopt};
  }
  auto &[seen, content] = ofSystem[path];
  if (const std::uint64_t now = stamp(path, entry, false).hash; std::exchange(seen, now) != now)
    content = stamp(path, entry, true).hash;
  return {content};
}

} // namespace scevd
