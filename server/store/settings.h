#pragma once

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace scevd {

struct StoreSettings {
  std::filesystem::path file;
  std::uint64_t mostBytes = 0;
};

/// From the environment, which the daemon and its workers share. Nothing if there is to be no
/// cache on disk. Throws std::runtime_error for a size that is no number.
inline std::optional<StoreSettings> storeSettings() {
  const auto valueOf = [](const char *name) {
    const char *value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  std::uint32_t megabytes = 2048;
  if (const std::string size = valueOf("SCEVD_CACHE_SIZE"); !size.empty()) {
    const auto [end, error] = std::from_chars(size.data(), size.data() + size.size(), megabytes);
    if (error != std::errc() || *end != '\0')
      throw std::runtime_error("SCEVD_CACHE_SIZE must be a whole number of megabytes");
  }
  std::filesystem::path folder = valueOf("SCEVD_CACHE_DIR");
  if (folder.empty() && valueOf("XDG_CACHE_HOME").starts_with('/'))
    folder = valueOf("XDG_CACHE_HOME") + "/scevd";
  else if (folder.empty() && valueOf("HOME").starts_with('/'))
    folder = valueOf("HOME") + "/.cache/scevd";
  if (folder.empty() || megabytes == 0)
    return std::nullopt;
  return StoreSettings{std::filesystem::absolute(folder) / "results.db",
                       std::uint64_t{megabytes} << 20};
}

} // namespace scevd
