#pragma once

#include "server/documents/document.h"

namespace scevd {

/// The files that were asked about without being open. All connections share them.
class DiskDocuments {
public:
  DiskDocuments(UnitCache &units, WorkerPool &workers) : units(units), workers(workers) {}

  /// The file as it is now, read again if it has changed. Throws RpcError if it cannot be read.
  Task<Snapshot> load(std::filesystem::path path);

  /// Keeps at least this many files from now on. Each query on a program reads all its files.
  void makeRoomFor(std::size_t count) { capacity = std::max(capacity, count); }

  [[nodiscard]] std::size_t size() const { return files.size(); }

private:
  struct File;

  std::shared_ptr<File> use(const std::string &path);
  Task<> refresh(File &file, std::string path);
  Task<std::string> disassembleFile(std::string path, std::string bitcode);

  UnitCache &units;
  WorkerPool &workers;
  std::map<std::string, std::shared_ptr<File>> files;
  /// Beyond this many, the file that was asked about longest ago is forgotten.
  std::size_t capacity = 64;
  std::uint64_t uses = 0;
};

} // namespace scevd
