#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace scevd {

/// Gives `close` each strongly connected component that the roots lead to, after those that it
/// leads to. `successorsOf` is called once for each node.
///
/// It is Tarjan's algorithm, with a stack of its own since a chain of calls may be of any length.
template <class Node>
void forEachComponent(const std::vector<Node *> &roots, auto successorsOf, auto close) {
  struct Visit {
    std::vector<Node *> successors;
    /// Its place in `open`, and the earliest there that it leads to.
    std::size_t place;
    std::size_t earliest;
    std::size_t next = 0;
  };
  constexpr std::size_t closed = SIZE_MAX;
  std::unordered_map<const Node *, std::size_t> places;
  std::vector<Node *> open;
  std::vector<Visit> path;
  const auto reach = [&](Node *node) {
    if (const auto [known, isNew] = places.try_emplace(node, open.size()); isNew) {
      path.push_back({successorsOf(*node), open.size(), open.size()});
      open.push_back(node);
    } else if (!path.empty()) {
      path.back().earliest = std::min(path.back().earliest, known->second);
    }
  };
  for (Node *root : roots)
    for (reach(root); !path.empty();) {
      if (Visit &visit = path.back(); visit.next < visit.successors.size()) {
        reach(visit.successors[visit.next++]);
        continue;
      }
      const Visit done = std::move(path.back());
      path.pop_back();
      if (done.earliest < done.place) {
        path.back().earliest = std::min(path.back().earliest, done.earliest);
        continue;
      }
      std::vector<Node *> members(open.begin() + static_cast<std::ptrdiff_t>(done.place),
                                  open.end());
      open.resize(done.place);
      for (const Node *member : members)
        places[member] = closed;
      close(std::move(members));
    }
}

} // namespace scevd
