#pragma once

#include "server/workers/content_key.h"

#include <filesystem>
#include <memory>
#include <optional>

struct sqlite3;

namespace scevd {

/// Values on disk by their keys, shared by all of a user's workers. It is only a cache: whatever
/// goes wrong, a value is either the one that was put or absent.
class Store {
public:
  Store(std::filesystem::path file, std::uint64_t mostBytes);

  std::optional<std::string> find(ContentKey key);
  /// Makes room by dropping the values that were used longest ago.
  void put(ContentKey key, std::string_view value);

private:
  class Statement;

  /// Opens it on first use. False if it cannot be used now.
  bool isOpen();
  void trim();

  std::filesystem::path file;
  std::uint64_t mostBytes;
  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> database;
  bool isDamaged = false;
  /// Since its size was last looked at.
  std::uint64_t bytesPut;
};

} // namespace scevd
