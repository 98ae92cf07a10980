#include "server/work/placing.h"

#include "protocol/uri.h"
#include "server/compiling/compiler.h"
#include "server/project/files.h"
#include "server/queries/answer_visitor.h"

#include <set>

namespace scevd {
namespace {

constexpr std::size_t mostCalleesOpened = 12;

/// The library's functions and the compiler's have no text.
bool isWritten(const CallNode &node) {
  return node.source == nullptr || node.source->links.isListed;
}

void setUri(std::vector<WorkPart> &parts, const std::string &uri) {
  for (WorkPart &part : parts) {
    part.uri = uri;
    setUri(part.parts, uri);
  }
}

} // namespace

std::optional<Range> shownIn(const Snapshot &text, Range range, PositionEncoding encoding) {
  if (text.fromBitcode)
    return std::nullopt;
  for (Position *position : {&range.start, &range.end}) {
    if (text.compilation && position->line == 0)
      position->character += hiddenBytes(*text.outline);
    *position = fromBytes(*text.outline, *position, encoding);
  }
  return range;
}

std::string Placing::pathOf(const CallNode &node) const {
  return node.source != nullptr && !node.source->file.empty() ? node.source->file
                                                              : graph.fileOf(node).name;
}

Task<const Placing::Home *> Placing::homeOf(const CallNode &node) {
  const std::string path = pathOf(node);
  const CallGraph::File &file = graph.fileOf(node);
  if (!homes.contains(path)) {
    Home home{path.starts_with('/') ? pathToUri(path) : path, file.snapshot};
    if (path == graph.document().name)
      home = {documentUri, graph.document().snapshot};
    else if (path != file.name)
      home.text = co_await includedIn(session, file.snapshot.compilation, path);
    homes[path] = std::move(home);
  }
  co_return &homes[path];
}

std::function<std::optional<Range>(Range)> Placing::fromUnit(const CallNode &node,
                                                             const Home &home) const {
  if (node.source == nullptr)
    return [this, &home, unit = functionUnit(*home.text.outline, node.index)](Range range) {
      return shownIn(home.text, unit.toDocument(*home.text.outline, range), session.encoding);
    };
  return [this, &home, first = node.source->range.start.line](Range range) {
    range.start.line += first;
    range.end.line += first;
    return shownIn(home.text, range, session.encoding);
  };
}

std::string Placing::placeOf(const CallNode &node, std::string_view line) {
  const Snapshot &file = graph.fileOf(node).snapshot;
  if (line.empty() || !isWritten(node) || file.fromBitcode)
    return node.displayName;
  std::size_t number = std::stoul(std::string(line)) + 1;
  if (node.source != nullptr) {
    number += node.source->range.start.line;
  } else {
    if (!starts.contains(&node))
      starts[&node] = functionUnit(*file.outline, node.index).source.line;
    number = number + file.outline->firstLine(node.index) - starts[&node];
  }
  return std::filesystem::path(pathOf(node)).filename().string() + ":" + std::to_string(number);
}

void Placing::namePlaces(std::string &text) {
  for (std::size_t start = text.find(placeStart); start != std::string::npos;
       start = text.find(placeStart, start + 1)) {
    const std::size_t middle = text.find(placeMiddle, start);
    const std::size_t end = text.find(placeEnd, middle);
    if (end == std::string::npos)
      return;
    const std::string line = text.substr(middle + 1, end - middle - 1);
    if (const CallNode *node = graph.find(text.substr(start + 1, middle - start - 1)))
      text.replace(start, end + 1 - start, placeOf(*node, line));
  }
}

Task<FunctionWork> Placing::reportOn(const CallNode &node) {
  const Home &home = *co_await homeOf(node);
  FunctionWork report = sums.replies.at(&node).report;
  AnswerVisitor{.range = fromUnit(node, home), .text = [&](std::string &text) { namePlaces(text); }}
      .visit(report);
  report.function = node.linkageName;
  report.displayName = node.displayName;
  report.uri = home.uri;
  setUri(report.parts, home.uri);
  if (node.source != nullptr) {
    report.range = shownIn(home.text, node.source->range, session.encoding);
    report.head = shownIn(home.text, node.source->head, session.encoding);
  } else {
    const Outline &text = *home.text.outline;
    report.range = shownIn(home.text, text.rangeOf(node.index, text[node.index].entity().text),
                           session.encoding);
    report.head =
        shownIn(home.text, text.rangeOf(node.index, text[node.index].line(0)), session.encoding);
  }
  co_return report;
}

// The nearest calls come first, and each callee is opened once.
Task<> Placing::addCalleesParts(const CallNode &node, std::vector<WorkPart> &parts) {
  std::set<const CallNode *> opened{&node};
  std::deque<std::pair<const CallNode *, std::vector<WorkPart> *>> lists{{&node, &parts}};
  for (; !lists.empty(); lists.pop_front()) {
    const CallNode *owner = lists.front().first;
    for (WorkPart &part : *lists.front().second) {
      const auto edge = part.callee ? owner->callees.find(*part.callee) : owner->callees.end();
      const CallNode *callee = edge != owner->callees.end() ? edge->second.callee : nullptr;
      if (callee == nullptr) {
        lists.emplace_back(owner, &part.parts);
      } else if (isWritten(*callee) && opened.size() <= mostCalleesOpened &&
                 opened.insert(callee).second) {
        FunctionWork report = co_await reportOn(*callee);
        part.parts = std::move(report.parts);
        lists.emplace_back(callee, &part.parts);
      }
    }
  }
}

Task<std::vector<Problem>> Placing::problemsOf(const CallNode &node) {
  std::vector<Problem> problems = sums.replies.at(&node).problems;
  if (problems.empty())
    co_return problems;
  const Home &home = *co_await homeOf(node);
  const FunctionWork report = co_await reportOn(node);
  for (Problem &problem : problems) {
    problem.uri = home.uri;
    problem.function = node.linkageName;
    problem.range = problem.range ? fromUnit(node, home)(*problem.range) : report.head;
    if (!isWritten(node))
      problem.range.reset();
  }
  co_return problems;
}

} // namespace scevd
