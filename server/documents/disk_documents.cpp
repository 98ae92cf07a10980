#include "server/documents/disk_documents.h"

#include "analysis/input/outline/syntax/lexer.h"
#include "protocol/limits.h"
#include "protocol/rpc_error.h"
#include "server/documents/file_kind.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace scevd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

/// Beyond this many, the file that was asked about longest ago is forgotten.
constexpr std::size_t maxFiles = 64;

/// What changes when a file does.
struct Stamp {
  dev_t device = 0;
  ino_t inode = 0;
  std::size_t size = 0;
  nanoseconds modified{};
  nanoseconds changed{};

  bool operator==(const Stamp &) const = default;

  /// File times advance in ticks, so a file can be rewritten under the same stamp until its tick
  /// is over. A time in whole seconds suggests a file system with ticks of two.
  [[nodiscard]] bool isSettled() const {
    const nanoseconds tick = changed % 1s == 0ns ? 2s : 20ms;
    return abs(std::chrono::system_clock::now().time_since_epoch() - changed) > tick;
  }
};

RpcError unreadable(const std::string &path, const std::string &cause) {
  return {ErrorCode::RequestFailed, "cannot read " + path + ": " + cause};
}

Stamp stampOf(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    throw unreadable(path, std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    throw unreadable(path, S_ISDIR(status.st_mode) ? "it is a directory" : "not a regular file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > maxFileBytes)
    throw unreadable(path, "it is over the limit of " + std::to_string(maxFileBytes) + " bytes");
  const auto time = [](timespec t) { return t.tv_sec * 1s + t.tv_nsec * 1ns; };
  return {status.st_dev, status.st_ino, size, time(status.st_mtim), time(status.st_ctim)};
}

std::string readFile(const std::string &path, std::size_t size) {
  // Non-blocking, since a FIFO may have taken the file's place since it was stamped.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  const std::unique_ptr<FILE, int (*)(FILE *)> file(
      descriptor < 0 ? nullptr : fdopen(descriptor, "rb"), std::fclose);
  if (!file)
    throw unreadable(path, std::strerror(errno));
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (std::ferror(file.get()) != 0)
    throw unreadable(path, std::strerror(errno));
  if (bytes.starts_with(byteOrderMark)) // No editor counts it as a column.
    bytes.erase(0, byteOrderMark.size());
  if (!isBitcode(bytes) && bytes.find('\n') == std::string::npos) // Its lines end in CR alone.
    std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

} // namespace

struct DiskDocuments::File {
  std::shared_ptr<Document> document;
  /// Absent while it cannot vouch for the content.
  std::optional<Stamp> stamp;
  std::optional<ContentKey> content;
  std::uint64_t lastUse = 0;
  bool busy = false;
  Condition idle;
};

Task<Snapshot> DiskDocuments::load(std::filesystem::path path) {
  const std::shared_ptr<File> file = use(path);
  while (file->busy)
    co_await file->idle.wait();

  std::exception_ptr failure;
  file->busy = true;
  try {
    co_await refresh(*file, path.string());
  } catch (...) {
    failure = std::current_exception();
  }
  file->busy = false;
  file->idle.notify();
  if (failure) {
    files.erase(path);
    std::rethrow_exception(failure);
  }
  co_return file->document->snapshot();
}

std::shared_ptr<DiskDocuments::File> DiskDocuments::use(const std::string &path) {
  std::shared_ptr<File> &file = files[path];
  if (!file) {
    file = std::make_shared<File>();
    file->document = std::make_shared<Document>(units);
  }
  file->lastUse = ++uses;
  if (files.size() > maxFiles)
    files.erase(
        std::ranges::min_element(files, {}, [](const auto &e) { return e.second->lastUse; }));
  return file;
}

Task<> DiskDocuments::refresh(File &file, std::string path) {
  const Stamp stamp = stampOf(path);
  if (file.stamp == stamp)
    co_return;
  const bool settled = stamp.isSettled();

  std::string text;
  ContentKey content;
  co_await offload([&] {
    text = readFile(path, stamp.size);
    content = contentKey(text);
  });
  if (file.content != content) {
    const bool bitcode = isBitcode(text);
    if (bitcode)
      text = co_await disassembleFile(path, std::move(text));
    std::shared_ptr<Outline> outline;
    co_await offload([&] { outline = std::make_shared<Outline>(std::move(text)); });
    file.document->replaceAll(std::move(outline), bitcode);
  }
  file.content = content;
  file.stamp = settled ? std::optional(stamp) : std::nullopt;
}

Task<std::string> DiskDocuments::disassembleFile(std::string path, std::string bitcode) {
  const PendingReply pending = workers.disassemble(std::move(bitcode));
  const JobReply *reply = co_await pending->get();
  if (reply->status != JobReply::Status::Done)
    throw unreadable(path, "bad bitcode: " + reply->text);
  co_return reply->text;
}

} // namespace scevd
