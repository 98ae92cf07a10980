#include "analysis/input/outline/section.h"

#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>

namespace scevd {
namespace {

constexpr unsigned groupBits = 7;

/// Calls `visit(offset, line)` for each line, the one after the last line end included.
template <class Visit> void forEachLine(std::string_view text, Visit visit) {
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    visit(static_cast<std::uint32_t>(start), text.substr(start, end - start));
    start = end + 1;
  }
}

std::uint32_t nodeId(const LineKind &line) { return numberOf(line.name).value_or(0); }

std::string functionSymbol(std::string_view text) {
  Lexer lexer(text);
  while (const Token token = lexer.next()) {
    if (token.isName('@'))
      return lexer.peek().is("(") ? symbolOf(token.text) : "";
    if (token.is(":") || token.is("call") || token.is("invoke"))
      break; // This is the body already.
  }
  return "";
}

std::string symbolDefinedBy(const LineKind &start, std::string_view text) {
  switch (start.kind) {
  case EntityKind::None:
    return "";
  case EntityKind::Function:
  case EntityKind::Declaration:
    return functionSymbol(text);
  case EntityKind::Metadata:
    return metadataGroup(nodeId(start));
  default:
    return symbolOf(start.name);
  }
}

} // namespace

Section::Section(std::shared_ptr<const std::string> buffer, std::string_view text,
                 std::uint32_t newlines)
    : buffer(std::move(buffer)), content(text), newlineCount(newlines) {
  const LineKind start = classifyLine(text.substr(0, text.find('\n')));
  entityKind = start.kind;
  definedSymbol = symbolDefinedBy(start, text);
}

const Entity &Section::entity() const {
  if (!scanned)
    scanned = std::make_unique<const Entity>(scanEntity(entityKind, content));
  return *scanned;
}

const Entity &Section::entityOf(const MetadataNode &node) const {
  const auto [entry, isNew] = scannedNodes.try_emplace(node.text.data());
  if (isNew)
    entry->second = scanEntity(EntityKind::Metadata, node.text);
  return entry->second;
}

MetadataNode Section::node(std::size_t index) const {
  const auto &starts = nodeIndex();
  const std::size_t end = index + 1 < starts.size() ? starts[index + 1].offset : content.size();
  return {starts[index].id, content.substr(starts[index].offset, end - starts[index].offset)};
}

std::optional<MetadataNode> Section::findNode(std::uint32_t id) const {
  const auto &starts = nodeIndex();
  const auto found = isAscending ? std::ranges::lower_bound(starts, id, {}, &NodeStart::id)
                                 : std::ranges::find(starts, id, &NodeStart::id);
  return found != starts.end() && found->id == id ? std::optional(node(found - starts.begin()))
                                                  : std::nullopt;
}

std::string_view Section::line(std::uint32_t number) const {
  std::string_view text = content.substr(lineStarts().at(number));
  text = text.substr(0, text.find('\n'));
  text.remove_suffix(text.ends_with('\r') ? 1 : 0);
  return text;
}

Position Section::positionOf(const char *byte) const {
  const auto offset = static_cast<std::uint32_t>(byte - content.data());
  const auto &starts = lineStarts();
  const auto start = std::ranges::upper_bound(starts, offset) - 1;
  return {static_cast<std::uint32_t>(start - starts.begin()), offset - *start};
}

const std::vector<std::uint32_t> &Section::lineStarts() const {
  if (lines.empty()) {
    lines.reserve(newlineCount + 1);
    forEachLine(content, [&](std::uint32_t offset, std::string_view) { lines.push_back(offset); });
  }
  return lines;
}

const std::vector<Section::NodeStart> &Section::nodeIndex() const {
  if (nodes.empty() && entityKind == EntityKind::Metadata) {
    forEachLine(content, [&](std::uint32_t offset, std::string_view line) {
      if (const LineKind start = classifyLine(line); start.kind == EntityKind::Metadata)
        nodes.push_back({nodeId(start), offset});
    });
    isAscending = std::ranges::is_sorted(nodes, {}, &NodeStart::id);
  }
  return nodes;
}

Sections splitSections(std::string text) {
  const auto buffer = std::make_shared<const std::string>(std::move(text));
  const std::string_view all = *buffer;
  Sections sections;
  std::size_t begin = 0;
  std::uint32_t lines = 0;
  std::optional<std::uint32_t> openGroup;

  forEachLine(all, [&](std::uint32_t offset, std::string_view line) {
    if (const LineKind start = classifyLine(line); start.kind != EntityKind::None) {
      std::optional<std::uint32_t> group;
      if (start.kind == EntityKind::Metadata)
        group = nodeId(start) >> groupBits;
      if (offset > 0 && (!group || group != openGroup)) {
        sections.push_back(
            std::make_shared<Section>(buffer, all.substr(begin, offset - begin), lines));
        begin = offset;
        lines = 0;
      }
      openGroup = group;
    }
    ++lines;
  });
  sections.push_back(std::make_shared<Section>(buffer, all.substr(begin), lines - 1));
  return sections;
}

std::string metadataGroup(std::uint32_t id) { return "!#" + std::to_string(id >> groupBits); }

} // namespace scevd
