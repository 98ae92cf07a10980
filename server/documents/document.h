#pragma once

#include "analysis/input/outline/unit_text.h"
#include "protocol/language.h"
#include "server/compiling/compilation.h"
#include "server/documents/position_encoding.h"
#include "server/rpc/request.h"
#include "server/workers/unit_cache.h"

namespace scevd {

class Document;

/// A document's text at one moment. Edits do not reach it.
struct Snapshot {
  std::shared_ptr<Document> document;
  std::shared_ptr<const Outline> outline;
  std::optional<std::int64_t> version;
  /// The text is a disassembly, so its positions mean nothing to the user.
  bool fromBitcode = false;
  /// For source, once it is compiled.
  std::shared_ptr<Compilation> compilation;
};

/// IR or source, open or from disk. It keeps alive the units that were built from it, until an edit
/// changes them, and the latest results, until any edit. Of source, the outline is only the lines.
class Document : public std::enable_shared_from_this<Document> {
public:
  Document(UnitCache &cache, Language language) : language(language), cache(cache) {}

  [[nodiscard]] bool isSource() const { return language != Language::Ir; }

  /// Throws RpcError if the text grows past the limit for a file.
  void edit(Range range, std::string_view text, PositionEncoding encoding);
  void replaceAll(std::shared_ptr<Outline> text, bool isDisassembly = false);
  /// For source with a lone CR.
  void replaceAllAsTyped(std::string text);
  void setVersion(std::optional<std::int64_t> number);
  [[nodiscard]] Snapshot snapshot() { return {shared_from_this(), outline, version, fromBitcode}; }

  /// The unit of a function's symbol, or with an empty one, of the rest of the module.
  std::shared_ptr<ResidentUnit> acquireUnit(const Snapshot &from, const std::string &symbol,
                                            const UnitText &text);

  [[nodiscard]] const KeptResult *findResult(const Snapshot &from,
                                             const std::string &request) const;
  void keepResult(const Snapshot &from, std::string request, std::string json,
                  std::size_t units = 0);

  [[nodiscard]] bool isCurrent(const Snapshot &snapshot) const {
    return snapshot.outline == outline && snapshot.version == version;
  }

  /// Calls back once, when the version changes.
  [[nodiscard]] Cancellation::Subscription onNewVersion(std::function<void()> callback) {
    return versionEnd.onCancel(std::move(callback));
  }

  const Language language;
  Compilations compilations;

private:
  struct HeldUnit {
    std::shared_ptr<ResidentUnit> unit;
    std::vector<Dependency> dependencies;
    /// Its name in `readers`.
    std::uint32_t serial = 0;
  };

  void dropChangedUnits(const Splice &splice);
  bool holdIfCurrent(const std::string &symbol, std::shared_ptr<ResidentUnit> unit);
  void hold(const std::string &symbol, std::shared_ptr<ResidentUnit> unit,
            const std::vector<Dependency> &dependencies);
  void release(const std::string &symbol);
  void index(const std::string &symbol, HeldUnit &held);

  UnitCache &cache;
  std::shared_ptr<Outline> outline = std::make_shared<Outline>();
  std::size_t bytes = 0;
  /// The client's text, while that has a lone CR. An edit may yet put an LF after it.
  std::optional<std::string> asTyped;
  std::optional<std::int64_t> version;
  Cancellation versionEnd;
  bool fromBitcode = false;
  std::unordered_map<std::string, HeldUnit> functions;
  /// The held units that read each dependency, so that an edit looks at no others. A serial that is
  /// not in `symbols` is stale; those are swept when they are half of the entries.
  std::unordered_map<Dependency, std::vector<std::uint32_t>> readers;
  std::unordered_map<std::uint32_t, std::string> symbols;
  std::uint32_t lastSerial = 0;
  std::size_t entries = 0;
  std::size_t staleEntries = 0;
  std::shared_ptr<ResidentUnit> rest;
  std::list<KeptResult> results;
};

} // namespace scevd
