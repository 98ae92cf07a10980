#include "server/store/stored_replies.h"

#include "server/store/settings.h"

namespace scevd {

StoredReplies::StoredReplies() {
  if (const std::optional<StoreSettings> settings = storeSettings())
    store.emplace(settings->file, settings->mostBytes);
}

ContentKey StoredReplies::keyFor(Job::Kind kind) const {
  return joined(build, std::to_string(static_cast<int>(kind)));
}

std::optional<ContentKey> StoredReplies::keyOf(const Job &job, ContentKey unit) const {
  if (!store)
    return std::nullopt;
  if (job.kind == Job::Kind::Recall || job.kind == Job::Kind::Keep)
    return joined(keyFor(Job::Kind::Keep), job.key);
  ContentKey key = keyFor(job.kind);
  if (job.kind == Job::Kind::Widen) {
    for (const WholeModule &module : job.modules)
      key = joined(joined(key, module.bytes), module.fromSource ? "source" : "IR");
    return joined(key, job.wholeProgram ? "program" : "file");
  }
  if (job.kind == Job::Kind::Reckon || job.kind == Job::Kind::SolveCycle)
    return joined(key, encodeJob(job));
  // An answer at `function` scope is found about as soon as it is read.
  if (job.kind != Job::Kind::Ask || !job.question.seesFile())
    return std::nullopt;
  return joined({key.first ^ unit.first, key.second ^ unit.second},
                encodeJob({.question = job.question}));
}

// A compile has two values. The first is its readings, and those are a part of the second's key.
std::optional<KeptCompile>
StoredReplies::recall(std::string_view identity,
                      const std::function<bool(const Readings &)> &areCurrent) {
  const ContentKey key = joined(keyFor(Job::Kind::Compile), identity);
  const std::optional<std::string> readings = find(key);
  if (!readings || !areCurrent(decodeReadings(*readings)))
    return std::nullopt;
  const std::optional<std::string> compile = find(joined(key, *readings));
  return compile ? std::optional(decodeKept(*compile)) : std::nullopt;
}

void StoredReplies::keep(std::string_view identity, const Readings &readings,
                         const KeptCompile &compile) {
  const ContentKey key = joined(keyFor(Job::Kind::Compile), identity);
  const std::string encoded = encodeReadings(readings);
  put(joined(key, encoded), encodeKept(compile));
  put(key, encoded);
}

} // namespace scevd
