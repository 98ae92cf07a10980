#include "analysis/input/outline/module_text.h"

#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/syntax/lexer.h"
#include "analysis/input/outline/text_checks.h"

#include <future>
#include <unordered_set>
#include <utility>

namespace scevd {
namespace {

/// The module's flags stay, since one says whether its definitions may be replaced. An order of
/// uses goes, since it counts those in debug info.
bool isKept(const Section &section) {
  return section.kind() != EntityKind::Metadata && !section.symbol().starts_with("!llvm.dbg.") &&
         !section.text().starts_with("uselistorder");
}

/// Sections remember their scans, which take most of the time here and share nothing.
void scanInTwoThreads(const Sections &sections) {
  const auto scanFrom = [&](std::size_t first) {
    for (std::size_t index = first; index < sections.size(); index += 2)
      if (const Section &section = *sections[index]; section.kind() == EntityKind::Metadata)
        (void)section.nodeCount();
      else
        (void)section.entity();
  };
  std::future<void> odd = std::async(scanFrom, 1);
  scanFrom(0);
  odd.get();
}

/// A node that is missing tells that the file is cut short, and may lack a caller too.
bool hasFault(const Outline &outline) {
  for (std::size_t index = 0; index < outline.sections().size(); ++index)
    if (outline[index].kind() == EntityKind::Function && checkDebugReferences(outline, index))
      return true;
  return !checkTopLevel(outline).empty();
}

/// The numbered nodes that the kept sections lead to. A debug node becomes an empty one.
void appendNodes(const Outline &outline, std::string &out) {
  std::unordered_set<std::uint32_t> seen;
  std::vector<std::uint32_t> pending;
  const auto follow = [&](const Entity &entity) {
    for (const std::string &symbol : entity.references)
      if (const auto id = symbol.starts_with('!') ? numberOf(symbol) : std::nullopt;
          id && seen.insert(*id).second)
        pending.push_back(*id);
  };
  for (const auto &section : outline.sections())
    if (isKept(*section))
      follow(section->entity());
  while (!pending.empty()) {
    const auto found = outline.findNode(pending.back());
    pending.pop_back();
    if (found && isDebugNode(found->node.text)) {
      out.append(Lexer(found->node.text).next().text).append(" = !{}\n");
    } else if (found) {
      const Entity &entity = outline[found->section].entityOf(found->node);
      entity.appendStripped(entity.text, out);
      out += '\n';
      follow(entity);
    }
  }
}

} // namespace

std::string moduleText(const Outline &outline) {
  scanInTwoThreads(outline.sections());
  if (hasFault(outline))
    return outline.text();
  std::string text;
  bool hasNodes = false;
  for (const auto &section : outline.sections()) {
    // LLVM reads a use much faster if it knows the node already.
    if (section->kind() == EntityKind::Function && !std::exchange(hasNodes, true))
      appendNodes(outline, text);
    if (isKept(*section)) {
      section->entity().appendStripped(section->entity().text, text);
      text += '\n';
    }
  }
  if (!hasNodes)
    appendNodes(outline, text);
  return text;
}

} // namespace scevd
