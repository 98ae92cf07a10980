#include "analysis/program/pointers/flow_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

constexpr std::size_t mostPlaces = 48;
constexpr std::size_t mostExtents = 768;

} // namespace

Extent FlowGraph::Access::at(const Spot &place) const {
  if (reach == Reach::Anywhere)
    return {};
  if (reach == Reach::Element && size)
    return place.ofElement(*size);
  Extent extent{place.offsets, size};
  extent.starts.first += skipped;
  if (extent.starts.last)
    *extent.starts.last += skipped;
  return extent;
}

FlowGraph::FlowGraph(const llvm::DataLayout &layout) : layout_(layout) { makeUnknown(addNode()); }

FlowGraph::Node FlowGraph::addNode() {
  nodes_.emplace_back();
  return nodes_.size() - 1;
}

unsigned FlowGraph::addRegion(Region region) {
  regions_.push_back(std::move(region));
  return regions_.size() - 1;
}

void FlowGraph::schedule(Node node) {
  if (!std::exchange(nodes_[node].isPending, true))
    pending_.push_back(node);
}

void FlowGraph::makeUnknown(Node node) {
  if (std::exchange(nodes_[node].targets.isUnknown, true))
    return;
  nodes_[node].hasNewFlags = true;
  schedule(node);
}

void FlowGraph::pointToText(Node node, Targets::Text text) {
  Targets &targets = nodes_[node].targets;
  if (targets.text)
    text = {std::max(text.longest, targets.text->longest), std::max(text.size, targets.text->size)};
  if (targets.isUnknown || targets.text == text)
    return;
  targets.text = text;
  nodes_[node].hasNewFlags = true;
  schedule(node);
}

void FlowGraph::point(Node node, const Spot &place) {
  State &state = nodes_[node];
  llvm::SmallVectorImpl<Spot> &places = state.targets.places;
  if (state.targets.isUnknown && regions_[place.region].hasEscaped)
    return;
  if (Spot *known = std::ranges::find(places, place.region, &Spot::region); known != places.end()) {
    auto &[changes, isNew] = state.growth[known - places.begin()];
    const Spot both = known->joined(place, changes);
    if (both == *known)
      return;
    *known = both;
    ++changes;
    isNew = true;
  } else if (node == outside || places.size() == mostPlaces) {
    escape(place.region);
    makeUnknown(node);
    return;
  } else {
    places.push_back(place);
    state.growth.emplace_back(0, true);
  }
  schedule(node);
}

void FlowGraph::pass(const Spot &place, Node to, const llvm::GEPOperator *step) {
  point(to, step != nullptr ? place.after(*step, layout_, regions_[place.region].type) : place);
}

void FlowGraph::passFlags(Node from, Node to) {
  const Targets &targets = nodes_[from].targets;
  if (targets.isUnknown)
    makeUnknown(to);
  else if (targets.text)
    pointToText(to, *targets.text);
}

void FlowGraph::flow(Node from, Node to, const llvm::GEPOperator *step) {
  if (from == outside) {
    makeUnknown(to);
    return;
  }
  if (step == nullptr && (from == to || !edges_.insert({from, to}).second))
    return;
  nodes_[from].successors.emplace_back(to, step);
  passFlags(from, to);
  for (const Spot &place : llvm::to_vector(nodes_[from].targets.places))
    pass(place, to, step);
}

void FlowGraph::call(Node callee, Signature call) {
  nodes_[callee].calls.push_back(calls_.size());
  calls_.push_back(std::move(call));
}

void FlowGraph::bind(const Signature &call, const Signature &function) {
  for (const auto [index, argument] : llvm::enumerate(call.arguments))
    flow(argument, index < function.arguments.size() ? function.arguments[index] : outside);
  flow(function.result, call.result);
}

void FlowGraph::callUnknown(const Signature &call) { bind(call, {}); }

void FlowGraph::exchange(bool isWrite, Node value) {
  flow(isWrite ? value : outside, isWrite ? outside : value);
}

void FlowGraph::connect(unsigned region, const Extent &extent, bool isWrite, Node value) {
  Region &memory = regions_[region];
  if (memory.function || memory.written.size() + memory.read.size() > mostExtents) {
    escape(region);
    // A constant whose initialiser is not all here must read as unknown.
    if (isWrite && std::exchange(memory.isConstant, false))
      escaping_.push_back(region);
    exchange(isWrite, value);
    return;
  }
  if (memory.hasEscaped && (isWrite || !memory.isConstant)) {
    exchange(isWrite, value);
    if (!memory.isConstant)
      return;
  }
  const bool isData = value == outside;
  const auto pair = [&](Node near, Node far) { isWrite ? flow(near, far) : flow(far, near); };
  const auto [port, isNew] = (isWrite ? memory.written : memory.read).try_emplace({extent, isData});
  if (isNew) {
    const Node node = port->second = isData ? outside : addNode();
    for (const auto &[key, other] : isWrite ? memory.read : memory.written)
      if (node != other && extent.overlaps(key.first))
        pair(node, other);
  }
  pair(value, port->second);
}

void FlowGraph::escape(unsigned region) {
  if (!std::exchange(regions_[region].hasEscaped, true))
    escaping_.push_back(region);
}

/// Unknown code may call a function, read any memory, and write what is not constant.
void FlowGraph::open(Region &region) {
  if (region.function) {
    for (const Node parameter : region.function->arguments)
      makeUnknown(parameter);
    flow(region.function->result, outside);
  }
  for (const auto &[key, node] : region.written)
    flow(node, outside);
  if (!region.isConstant)
    for (const auto &[key, node] : region.read)
      makeUnknown(node);
}

void FlowGraph::propagateFlags(Node node) {
  const State &state = nodes_[node];
  for (const auto &[to, step] : state.successors)
    passFlags(node, to);
  for (const Access &access : state.accesses)
    exchange(access.isWrite, access.value);
  for (const unsigned call : state.calls)
    callUnknown(calls_[call]);
}

void FlowGraph::propagate(Node node, const Spot &place) {
  const State &state = nodes_[node];
  for (const auto &[to, step] : state.successors)
    pass(place, to, step);
  for (const Access &access : state.accesses)
    connect(place.region, access.at(place), access.isWrite, access.value);
  Region &region = regions_[place.region];
  for (const unsigned call : state.calls) {
    if (region.function && region.function->type == calls_[call].type) {
      region.isCalledIndirectly = true;
      bind(calls_[call], *region.function);
    } else {
      escape(place.region);
      callUnknown(calls_[call]);
    }
  }
}

void FlowGraph::propagate(Node node) {
  State &state = nodes_[node];
  state.isPending = false;
  if (std::exchange(state.hasNewFlags, false))
    propagateFlags(node);
  for (std::size_t index = 0; index < state.growth.size(); ++index)
    if (const Spot place = state.targets.places[index];
        std::exchange(state.growth[index].second, false) &&
        !(state.targets.isUnknown && regions_[place.region].hasEscaped))
      propagate(node, place);
}

void FlowGraph::solve() {
  while (!pending_.empty() || !escaping_.empty()) {
    if (!escaping_.empty()) {
      const unsigned region = escaping_.back();
      escaping_.pop_back();
      open(regions_[region]);
    } else {
      const Node node = pending_.front();
      pending_.pop_front();
      propagate(node);
    }
  }
}

} // namespace scevd
