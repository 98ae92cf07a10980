#include "clients/cli/reports/reports.h"
#include "clients/cli/terminal/text.h"

namespace scevd::cli {
namespace {

std::string duration(std::uint64_t seconds) {
  const std::uint64_t minutes = seconds / 60;
  if (minutes == 0)
    return std::to_string(seconds) + " s";
  const std::string hours = minutes < 60 ? "" : std::to_string(minutes / 60) + " h ";
  return hours + std::to_string(minutes % 60) + " min";
}

std::string megabytes(std::uint64_t bytes) {
  constexpr std::uint64_t megabyte = 1 << 20;
  return std::to_string((bytes + megabyte / 2) / megabyte) + " MB";
}

} // namespace

Table statusTable(const ServerInfo &server, const Stats &stats) {
  Table table;
  const auto addFact = [&](const std::string &name, const std::string &fact) {
    table.add({{"  " + name, Style::Faint}, {fact}});
  };
  table.add({{server.name + " " + server.version + " (LLVM " + server.llvmVersion + ")",
              Style::Heading}});
  addFact("process", std::to_string(stats.pid) + ", up " + duration(stats.uptimeSeconds));
  addFact("socket", stats.socket.value_or("none"));
  for (const std::string &address : stats.listening)
    addFact("listening", address);
  addFact("log", stats.logFile.value_or("standard error"));
  addFact("memory", megabytes(stats.memoryBytes) + " with workers");
  addFact("cache", megabytes(stats.cacheBytes) + " of " + megabytes(stats.cacheLimitBytes));
  if (stats.diskCacheLimitBytes > 0)
    addFact("on disk", megabytes(stats.diskCacheBytes) + " of " +
                           megabytes(stats.diskCacheLimitBytes) +
                           (stats.diskCache ? ", in " + *stats.diskCache : ""));
  addFact("connections", std::to_string(stats.connections));
  addFact("documents", std::to_string(stats.documents));
  addFact("units", std::to_string(stats.units) + " resident");
  addFact("hits", std::to_string(stats.hits));
  addFact("misses", std::to_string(stats.misses));
  addFact("invalidations", std::to_string(stats.invalidations));
  addFact("evictions", std::to_string(stats.evictions));
  addFact("restarts", std::to_string(stats.restarts));
  for (const WorkerStats &worker : stats.workers)
    addFact("worker", "process " + std::to_string(worker.pid) + ", " +
                          counted(worker.units, "unit") + ", " + megabytes(worker.memoryBytes));
  return table;
}

} // namespace scevd::cli
