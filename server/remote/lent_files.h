#pragma once

#include "server/compiling/inputs.h"
#include "server/rpc/request.h"

namespace scevd {

/// The files that a client on another machine has lent to its compiles: headers, databases and the
/// like. Only Clang knows which are wanted, so the daemon asks for them.
class LentFiles {
public:
  /// Asks for those of the paths that are not known yet. Says whether any of them has a text.
  /// Throws RpcError if the client cannot send one, unless that is among the `optional`.
  Task<bool> borrow(Peer &client, std::vector<std::string> paths, Cancellation &cancellation,
                    std::vector<std::string> optional = {});
  /// Whatever has been lent may have changed.
  void expire();

  /// With the texts that are lent, where no buffer has that path.
  [[nodiscard]] Buffers addedTo(Buffers buffers) const;
  /// Null if it is not lent.
  [[nodiscard]] std::shared_ptr<const Outline> find(const std::string &path) const;

private:
  void take(const std::string &path, std::string text, const std::string &real);

  /// By normal paths.
  Buffers texts;
  /// As they were asked for, since `..` may follow a link.
  std::set<std::string> asked;
  /// Both ways between the names of the texts and their paths without links.
  std::map<std::string, std::string> realPaths;
  std::map<std::string, std::string> names;
  std::size_t bytes = 0;
  /// From before expire(). They are asked for again at once, and one that is the same keeps its
  /// compiles.
  Buffers earlierTexts;
  std::set<std::string> earlierAsked;
};

} // namespace scevd
