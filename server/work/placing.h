#pragma once

// Moves what the workers found from the units' texts to the client's files.

#include "server/work/summing.h"

namespace scevd {

/// From the bytes of a compile, or of an outline of IR, to the client's terms. Bitcode has no
/// places.
std::optional<Range> shownIn(const Snapshot &text, Range range, PositionEncoding encoding);

class Placing {
public:
  /// `uri` is the client's name for the graph's document.
  Placing(Session &session, const CallGraph &graph, const Sums &sums, std::string uri)
      : session(session), graph(graph), sums(sums), documentUri(std::move(uri)) {}

  Task<FunctionWork> reportOn(const CallNode &node);
  /// Puts under each call the parts of its callee, as far as a person would read.
  Task<> addCalleesParts(const CallNode &node, std::vector<WorkPart> &parts);
  Task<std::vector<Problem>> problemsOf(const CallNode &node);

private:
  /// The text that a function is written in.
  struct Home {
    std::string uri;
    Snapshot text;
  };

  Task<const Home *> homeOf(const CallNode &node);
  [[nodiscard]] std::string pathOf(const CallNode &node) const;
  [[nodiscard]] std::function<std::optional<Range>(Range)> fromUnit(const CallNode &node,
                                                                    const Home &home) const;
  void namePlaces(std::string &text);
  std::string placeOf(const CallNode &node, std::string_view line);

  Session &session;
  const CallGraph &graph;
  const Sums &sums;
  std::string documentUri;
  std::map<std::string, Home> homes;
  /// For IR: the line of each unit that its function starts on.
  std::unordered_map<const CallNode *, std::uint32_t> starts;
};

} // namespace scevd
