#pragma once

// Who calls whom, in one file or in a program, and the order in which work is found.

#include "server/queries/scopes.h"

#include <deque>

namespace scevd {

/// A function with a body.
struct CallNode {
  struct Edge {
    CallNode *callee = nullptr;
    /// What it takes for that body to be the one that runs.
    std::optional<Code> assumption;
  };

  /// Its file's index, and its own among that file's functions, or sections of IR.
  std::size_t file = 0;
  std::size_t index = 0;
  std::string linkageName;
  std::string displayName;
  /// Unique in the graph.
  std::string id;
  /// Null for IR.
  const SourceFunction *source = nullptr;

  /// The rest is set once a root leads to it. A call that is not among these is unseen.
  std::map<std::string, Edge> callees;
  std::map<std::string, std::vector<std::string>> targets;
  /// Equal for the functions of one cycle of calls. It counts from 1.
  std::size_t group = 0;
};

/// One function, or a cycle of calls.
using CallGroup = std::vector<CallNode *>;

class CallGraph {
public:
  struct File {
    /// As documentName() gives it.
    std::string name;
    Snapshot snapshot;
    /// Null if it has none.
    const FactsByFunction *facts = nullptr;
    std::map<std::size_t, CallNode *> byIndex;
    std::unordered_map<std::string, CallNode *> byName;
  };

  /// At `program` scope the files are those of `program`, and else the document alone.
  CallGraph(const std::string &name, const Snapshot &document, const Program &program,
            WiderScope reached);

  /// The groups that the roots lead to, by the longest chain of calls below them.
  std::vector<CallGroup> groupsFrom(const std::vector<CallNode *> &roots);

  [[nodiscard]] const File &fileOf(const CallNode &node) const { return files[node.file]; }
  [[nodiscard]] const File &document() const { return files[own]; }
  /// Null if there is none.
  [[nodiscard]] const CallNode *find(const std::string &id) const;
  [[nodiscard]] bool isProgram() const { return wider.scope == Scope::Program; }
  /// What tells the file's static names from those of the others.
  [[nodiscard]] std::string markOf(std::size_t file) const;

private:
  void addFile(const std::string &name, const Snapshot &snapshot, const FactsByFunction *facts);
  void link(CallNode &node);
  /// The bodies of which a call by that name runs one. None if it is unseen.
  [[nodiscard]] std::vector<CallNode::Edge> resolve(std::size_t file,
                                                    const std::string &name) const;
  /// Gives the names by which the node's task knows them.
  static std::vector<std::string> addCallees(CallNode &node, const std::string &name,
                                             const std::vector<CallNode::Edge> &edges);
  void addTargets(CallNode &node, const std::string &site);

  WiderScope wider;
  std::vector<File> files;
  std::size_t own = 0;
  std::deque<CallNode> nodes;
  std::unordered_map<std::string, CallNode *> byId;
  /// The definitions that the linker may take: one, or all the weak ones if there is no other.
  std::unordered_map<std::string, std::vector<CallNode *>> exported;
};

} // namespace scevd
