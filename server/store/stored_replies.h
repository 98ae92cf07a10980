#pragma once

#include "server/store/store.h"
#include "server/workers/job.h"

namespace scevd {

/// A worker's replies from earlier runs, by all that decides them. Each is held as it was sent.
class StoredReplies {
public:
  /// Of the cache that the environment names, if any.
  StoredReplies();

  /// Nothing if the reply is not worth storing. `unit` is the content of the unit that is asked.
  std::optional<ContentKey> keyOf(const Job &job, ContentKey unit);
  std::optional<std::string> find(ContentKey key, const Job &job);
  /// `frames` are all that was sent for the job.
  void keep(ContentKey key, const Job &job, const JobReply &reply, std::string_view frames);

private:
  std::optional<Store> store;
  /// Stands for this build, with its Clang and LLVM.
  std::optional<ContentKey> build;
};

} // namespace scevd
