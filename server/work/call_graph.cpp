#include "server/work/call_graph.h"

#include "analysis/input/outline/syntax/lexer.h"
#include "server/queries/selection.h"
#include "server/work/components.h"

#include <llvm/Demangle/Demangle.h>

#include <sstream>

namespace scevd {
namespace {

Linkage linkageOfIr(const Section &function) {
  static const std::map<std::string_view, Linkage> keywords{
      {"private", Linkage::Local},
      {"internal", Linkage::Local},
      {"weak", Linkage::Weak},
      {"linkonce", Linkage::Weak},
      {"weak_odr", Linkage::Inline},
      {"linkonce_odr", Linkage::Inline},
      {"available_externally", Linkage::Inline},
      {"dso_local", Linkage::Strong},
      {"hidden", Linkage::Strong},
      {"protected", Linkage::Strong}};
  Lexer lexer(function.entity().header);
  for (Token token = lexer.next(); token && !token.isName('@'); token = lexer.next())
    if (const auto known = keywords.find(token.text); known != keywords.end())
      return known->second;
  return Linkage::Replaceable;
}

/// The names that the body puts before a list of arguments.
std::vector<std::string> calleesOfIr(const Section &function) {
  const Entity &entity = function.entity();
  std::vector<std::string> names;
  Lexer lexer(entity.text.substr(entity.header.size()));
  for (Token last, token = lexer.next(); token; last = std::exchange(token, lexer.next()))
    if (last && last.isName('@') && token.is("("))
      names.emplace_back(bareName(symbolOf(last.text)));
  return names;
}

Linkage linkageOf(const CallNode &node, const Snapshot &file) {
  return node.source != nullptr ? node.source->links.linkage
                                : linkageOfIr((*file.outline)[node.index]);
}

} // namespace

CallGraph::CallGraph(const std::string &name, const Snapshot &document, const Program &program,
                     WiderScope reached)
    : wider(std::move(reached)) {
  if (!isProgram()) {
    addFile(name, document, wider.ofFile.get());
    return;
  }
  for (const auto &[each, snapshot] : program) {
    own = each == name ? files.size() : own;
    addFile(each, snapshot, &wider.ofEachFile->at(files.size()));
  }
  for (CallNode &node : nodes)
    if (const Linkage linkage = linkageOf(node, fileOf(node).snapshot);
        linkage != Linkage::Local && linkage != Linkage::Alternative) {
      std::vector<CallNode *> &taken = exported[node.linkageName];
      const bool isOpen =
          taken.empty() || linkageOf(*taken[0], fileOf(*taken[0]).snapshot) == Linkage::Weak;
      if (isOpen && linkage != Linkage::Weak)
        taken.clear();
      if (isOpen)
        taken.push_back(&node);
    }
}

void CallGraph::addFile(const std::string &name, const Snapshot &snapshot,
                        const FactsByFunction *facts) {
  File &file = files.emplace_back(File{name, snapshot, facts});
  const auto add = [&](std::size_t index, const std::string &linkageName, std::string displayName,
                       const SourceFunction *source) {
    CallNode &node =
        nodes.emplace_back(CallNode{files.size() - 1, index, linkageName, std::move(displayName),
                                    linkageName + '@' + markOf(files.size() - 1), source});
    file.byIndex[index] = &node;
    file.byName.emplace(linkageName, &node);
    byId.emplace(node.id, &node);
  };
  if (snapshot.compilation) {
    for (std::size_t index = 0; const SourceFunction &each : snapshot.compilation->result.functions)
      add(index++, each.unit.function, each.name, &each);
    return;
  }
  for (const std::size_t index : selectFunctions(*snapshot.outline, {}))
    if (const std::string &symbol = (*snapshot.outline)[index].symbol(); !symbol.empty())
      add(index, std::string(bareName(symbol)), llvm::demangle(bareName(symbol)), nullptr);
}

std::string CallGraph::markOf(std::size_t file) const {
  return isProgram() ? files[file].name : "file";
}

const CallNode *CallGraph::find(const std::string &id) const {
  const auto node = byId.find(id);
  return node != byId.end() ? node->second : nullptr;
}

std::vector<CallNode::Edge> CallGraph::resolve(std::size_t file, const std::string &name) const {
  std::vector<CallNode::Edge> edges;
  if (const auto near = files[file].byName.find(name); near != files[file].byName.end()) {
    const Linkage linkage = linkageOf(*near->second, files[file].snapshot);
    if (linkage == Linkage::Replaceable || linkage == Linkage::Alternative)
      edges.push_back({near->second, isProgram() ? Code::WholeProgram : Code::NoInterposition});
    else if (linkage != Linkage::Weak)
      edges.push_back({near->second});
    if (linkage != Linkage::Weak && linkage != Linkage::Alternative)
      return edges;
  }
  if (const auto far = exported.find(name); far != exported.end())
    for (CallNode *each : far->second)
      edges.push_back({each, Code::WholeProgram});
  return edges;
}

// Two files may each have a function of that name, so all but one go by their ids.
std::vector<std::string> CallGraph::addCallees(CallNode &node, const std::string &name,
                                               const std::vector<CallNode::Edge> &edges) {
  std::vector<std::string> keys;
  for (const CallNode::Edge &edge : edges)
    node.callees[keys.emplace_back(keys.empty() && !name.empty() ? name : edge.callee->id)] = edge;
  return keys;
}

void CallGraph::addTargets(CallNode &node, const std::string &site) {
  const FactsByFunction *facts = fileOf(node).facts;
  if (facts == nullptr || !facts->contains(targetsPrefix + site))
    return;
  std::istringstream lines(facts->at(targetsPrefix + site));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(':');
    const std::size_t file = std::stoul(line.substr(0, colon));
    const std::string name = line.substr(colon + 1);
    std::vector<CallNode::Edge> edges = resolve(file, name);
    for (CallNode::Edge &edge : edges)
      edge.assumption = isProgram() ? Code::WholeProgram : edge.assumption;
    std::ranges::move(edges.empty() ? std::vector{name}
                                    : addCallees(node, file == node.file ? name : "", edges),
                      std::back_inserter(node.targets[site]));
  }
}

void CallGraph::link(CallNode &node) {
  for (const std::string &name : node.source != nullptr
                                     ? node.source->links.callees
                                     : calleesOfIr((*fileOf(node).snapshot.outline)[node.index]))
    if (std::vector<std::string> keys = addCallees(node, name, resolve(node.file, name));
        keys.size() > 1)
      node.targets[name] = std::move(keys);
  if (node.source != nullptr)
    for (const std::string &site : node.source->links.sites)
      addTargets(node, site);
}

std::vector<CallGroup> CallGraph::groupsFrom(const std::vector<CallNode *> &roots) {
  std::vector<std::vector<CallGroup>> levels;
  std::vector<std::size_t> levelOfGroup{0};
  const auto calleesOf = [&](CallNode &node) {
    link(node);
    CallGroup callees;
    callees.reserve(node.callees.size());
    for (const auto &[name, edge] : node.callees)
      callees.push_back(edge.callee);
    return callees;
  };
  forEachComponent(roots, calleesOf, [&](CallGroup group) {
    std::size_t level = 0;
    for (const CallNode *member : group)
      for (const auto &[name, edge] : member->callees)
        if (edge.callee->group != 0)
          level = std::max(level, levelOfGroup[edge.callee->group] + 1);
    for (CallNode *member : group)
      member->group = levelOfGroup.size();
    levelOfGroup.push_back(level);
    std::ranges::sort(group, {}, &CallNode::id); // The same, whichever root led here.
    levels.resize(std::max(levels.size(), level + 1));
    levels[level].push_back(std::move(group));
  });
  std::vector<CallGroup> groups;
  for (std::vector<CallGroup> &level : levels)
    std::ranges::move(level, std::back_inserter(groups));
  return groups;
}

} // namespace scevd
