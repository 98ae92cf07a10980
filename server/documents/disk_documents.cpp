#include "server/documents/disk_documents.h"

#include "analysis/input/outline/syntax/lexer.h"
#include "protocol/limits.h"
#include "protocol/rpc_error.h"
#include "server/documents/file_kind.h"
#include "server/documents/file_stamp.h"
#include "server/documents/line_ends.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace scevd {
namespace {

RpcError unreadable(const std::string &path, const std::string &cause) {
  return {ErrorCode::RequestFailed, "cannot read " + path + ": " + cause};
}

FileStamp stampOf(const std::string &path) {
  const std::optional<FileStamp> stamp = FileStamp::of(path);
  if (!stamp)
    throw unreadable(path, std::strerror(errno));
  if (!S_ISREG(stamp->mode))
    throw unreadable(path, S_ISDIR(stamp->mode) ? "it is a directory" : "not a regular file");
  if (stamp->size > maxFileBytes)
    throw unreadable(path, "it is over the limit of " + std::to_string(maxFileBytes) + " bytes");
  return *stamp;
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
  // In IR, a CR ends a line only where no LF does.
  if (!isBitcode(bytes) && (!path.ends_with(".ll") || bytes.find('\n') == std::string::npos))
    replaceLoneReturns(bytes);
  return bytes;
}

} // namespace

struct DiskDocuments::File {
  std::shared_ptr<Document> document;
  /// Absent while it cannot vouch for the content.
  std::optional<FileStamp> stamp;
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
    file->document = std::make_shared<Document>(units, languageOf(path));
  }
  file->lastUse = ++uses;
  if (files.size() > capacity)
    files.erase(
        std::ranges::min_element(files, {}, [](const auto &e) { return e.second->lastUse; }));
  return file;
}

Task<> DiskDocuments::refresh(File &file, std::string path) {
  const FileStamp stamp = stampOf(path);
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
    const bool bitcode = !file.document->isSource() && isBitcode(text);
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
