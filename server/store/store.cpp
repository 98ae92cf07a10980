#include "server/store/store.h"

#include <sqlite3.h>

#include <sys/stat.h>

#include <array>
#include <ctime>
#include <utility>

namespace scevd {
namespace {

/// A read records its time only this seldom, so that most reads write nothing.
constexpr std::int64_t secondsPerUse = 3600;
constexpr int busyMilliseconds = 250;
/// Its size is looked at after each such part of the limit, and no one value may be larger.
constexpr std::uint64_t parts = 8;

// Without syncing, a power cut may damage the file, which is then thrown away.
constexpr const char *layout = R"(
  PRAGMA auto_vacuum = INCREMENTAL;
  PRAGMA journal_mode = WAL;
  PRAGMA journal_size_limit = 4194304;
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS entries(key BLOB PRIMARY KEY, used INTEGER, sum INTEGER, value BLOB);
  CREATE INDEX IF NOT EXISTS by_use ON entries(used);
)";

std::int64_t sumOf(ContentKey key, std::string_view value) {
  return static_cast<std::int64_t>(contentKey(value, key.first ^ key.second).first);
}

} // namespace

/// Its parameters are `?1` for the key, `?2` for the time, and those that `bind` is given.
class Store::Statement {
public:
  Statement(Store &store, const char *text, ContentKey key = {})
      : store(store), words{key.first, key.second} {
    note(sqlite3_prepare_v2(store.database.get(), text, -1, &handle, nullptr));
    sqlite3_bind_blob(handle, 1, words.data(), sizeof words, SQLITE_STATIC);
    sqlite3_bind_int64(handle, 2, std::time(nullptr));
  }
  Statement(const Statement &) = delete;
  Statement &operator=(const Statement &) = delete;
  ~Statement() { sqlite3_finalize(handle); }

  Statement &bind(std::int64_t sum, std::string_view value) {
    sqlite3_bind_int64(handle, 3, sum);
    sqlite3_bind_blob64(handle, 4, value.data(), value.size(), SQLITE_STATIC);
    return *this;
  }

  /// Whether it has another row.
  bool step() { return note(sqlite3_step(handle)) == SQLITE_ROW; }
  std::int64_t number(int column) { return sqlite3_column_int64(handle, column); }
  std::string_view bytes(int column) {
    const auto *start = static_cast<const char *>(sqlite3_column_blob(handle, column));
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(handle, column))};
  }

private:
  int note(int status) {
    store.isDamaged |= status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
    return status;
  }

  Store &store;
  std::array<std::uint64_t, 2> words;
  sqlite3_stmt *handle = nullptr;
};

Store::Store(std::filesystem::path file, std::uint64_t mostBytes)
    : file(std::move(file)), mostBytes(mostBytes), database(nullptr, sqlite3_close),
      bytesPut(mostBytes) {}

bool Store::isOpen() {
  std::error_code ignored;
  if (int hasMoved = 0; database && !isDamaged) {
    sqlite3_file_control(database.get(), "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved);
    if (hasMoved == 0)
      return true;
  }
  database.reset();
  if (std::exchange(isDamaged, false))
    for (const char *ending : {"", "-wal", "-shm"})
      std::filesystem::remove(file.string() + ending, ignored);
  // It holds the user's code, in another form.
  std::filesystem::create_directories(file.parent_path().parent_path(), ignored);
  mkdir(file.parent_path().c_str(), S_IRWXU);
  sqlite3 *opened = nullptr;
  const mode_t mask = umask(S_IRWXG | S_IRWXO);
  int status = sqlite3_open(file.c_str(), &opened);
  database.reset(opened);
  sqlite3_busy_timeout(opened, busyMilliseconds);
  if (status == SQLITE_OK)
    status = sqlite3_exec(opened, layout, nullptr, nullptr, nullptr);
  umask(mask);
  isDamaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
  if (status != SQLITE_OK)
    database.reset();
  return status == SQLITE_OK;
}

std::optional<std::string> Store::find(ContentKey key) {
  if (!isOpen())
    return std::nullopt;
  std::string value;
  std::int64_t used = 0;
  {
    Statement row(*this, "SELECT used, sum, value FROM entries WHERE key = ?1", key);
    if (!row.step() || row.number(1) != sumOf(key, row.bytes(2)))
      return std::nullopt;
    used = row.number(0);
    value = row.bytes(2);
  }
  if (std::time(nullptr) - used > secondsPerUse)
    Statement(*this, "UPDATE entries SET used = ?2 WHERE key = ?1", key).step();
  return value;
}

void Store::put(ContentKey key, std::string_view value) {
  if (value.size() > mostBytes / parts || !isOpen())
    return;
  Statement(*this, "REPLACE INTO entries VALUES(?1, ?2, ?3, ?4)", key)
      .bind(sumOf(key, value), value)
      .step();
  if (bytesPut += value.size(); bytesPut > mostBytes / parts)
    trim();
}

void Store::trim() {
  bytesPut = 0;
  const auto isTooLarge = [&] {
    Statement size(*this,
                   "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
                   "pragma_freelist_count, pragma_page_size");
    return size.step() && std::cmp_greater(size.number(0), mostBytes - (2 * mostBytes / parts));
  };
  while (isTooLarge()) {
    Statement dropped(*this, "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER "
                             "BY used LIMIT 1 + (SELECT count(*) FROM entries) / 8) RETURNING 1");
    if (!dropped.step())
      break;
    while (dropped.step()) {
    }
  }
  sqlite3_exec(database.get(), "PRAGMA incremental_vacuum", nullptr, nullptr, nullptr);
}

} // namespace scevd
