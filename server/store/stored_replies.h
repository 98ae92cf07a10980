#pragma once

#include "server/store/store.h"
#include "server/workers/job.h"

namespace scevd {

/// What a worker has found in earlier runs, by all that decides it.
class StoredReplies final : public CompileMemory {
public:
  /// Of the cache that the environment names, if any.
  StoredReplies();

  [[nodiscard]] bool isInUse() const { return store.has_value(); }

  /// Nothing if the reply is not stored as a whole. `unit` is the content of the unit that is
  /// asked.
  [[nodiscard]] std::optional<ContentKey> keyOf(const Job &job, ContentKey unit) const;
  std::optional<std::string> find(ContentKey key) { return store.value().find(key); }
  void put(ContentKey key, std::string_view value) { store.value().put(key, value); }

  std::optional<KeptCompile>
  recall(std::string_view identity,
         const std::function<bool(const Readings &)> &areCurrent) override;
  void keep(std::string_view identity, const Readings &readings,
            const KeptCompile &compile) override;

private:
  [[nodiscard]] ContentKey keyFor(Job::Kind kind) const;

  std::optional<Store> store;
  ContentKey build = identityOfBuild();
};

} // namespace scevd
