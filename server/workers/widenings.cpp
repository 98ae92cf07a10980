#include "server/workers/widenings.h"

#include <algorithm>

namespace scevd {

PendingReply Widenings::ask(ContentKey content, Seconds deadline,
                            const std::function<Job()> &makeJob) {
  for (const auto &[key, ticket] : kept)
    if (key == content)
      return ticket;
  std::erase_if(running, [](const auto &entry) { return entry.second.expired(); });
  PendingReply ticket = running[{content, deadline}].lock();
  if (!ticket)
    running[{content, deadline}] = ticket = workers.submit(
        makeJob(), content, std::make_shared<Requester>(Requester{.deadline = deadline}));
  return ticket;
}

void Widenings::keep(ContentKey content, const PendingReply &ticket) {
  constexpr std::size_t mostKept = 32;
  const JobReply::Status status = ticket->reply.value().status;
  if (status != JobReply::Status::Done && status != JobReply::Status::Failed)
    return;
  ticket->encoded = std::string();
  std::erase_if(kept, [&](const auto &entry) { return entry.first == content; });
  kept.emplace_back(content, ticket);
  if (kept.size() > mostKept)
    kept.pop_front();
}

} // namespace scevd
