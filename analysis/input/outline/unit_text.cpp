#include "analysis/input/outline/unit_text.h"

#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>
#include <map>
#include <memory_resource>
#include <ranges>
#include <unordered_set>

namespace scevd {
namespace {

/// Where LLVM's parser wants an entity: types before their uses, and a block's address before the
/// body that holds it. The function under study comes last, so that what is left open in it runs
/// into the end of the text.
enum class Rank : std::uint8_t { Prologue, Type, Other, Numbered, Body, Subject };

/// Numbered globals must ascend; equals stay in the order found.
using Order = std::pair<Rank, std::uint32_t>;

constexpr std::size_t usualSymbols = 256;

struct Member {
  std::size_t section = 0;
  /// Null for a debug node, which becomes an empty one.
  const Entity *entity = nullptr;
  std::string_view text;
};

class UnitBuilder {
public:
  explicit UnitBuilder(const Outline &outline) : outline(outline) {}

  void addSubject(std::size_t section) {
    subject = section;
    unit.source.function = bareName(outline[section].symbol());
    addBody(section);
  }

  void addBody(std::size_t section) {
    pending.push_back({Step::Symbol, "target"});
    pending.push_back({Step::Body, outline[section].symbol()});
    close();
  }

  void addOther(std::size_t section) {
    pending.push_back({Step::Enter, {}, section});
    // An earlier definition goes in first, so that LLVM blames this one.
    if (const std::string &symbol = outline[section].symbol(); !symbol.empty())
      pending.push_back({Step::Symbol, symbol});
    close();
  }

  UnitText finish() && {
    std::multimap<Order, const Member *> ordered;
    for (const Member &member : members)
      ordered.emplace(orderOf(member.section), &member);
    for (const auto &[order, member] : ordered)
      emit(*member);
    sortUnique(unit.dependencies);
    return std::move(unit);
  }

private:
  /// The walk keeps its own stack, as a chain of references can be as long as the document.
  struct Step {
    enum Kind : std::uint8_t { Symbol, Body, Enter, Leave } kind;
    std::string_view symbol;
    std::size_t section = 0;
    /// What is left.
    const Entity *entity = nullptr;
  };

  void close() {
    while (!pending.empty()) {
      const Step step = pending.back();
      pending.pop_back();
      if (step.kind == Step::Symbol)
        resolve(step.symbol);
      else if (step.kind == Step::Body)
        enterBody(step.symbol);
      else if (step.kind == Step::Enter)
        enter(step.section);
      else
        members.push_back({step.section, step.entity, step.entity->text});
    }
  }

  void resolve(std::string_view symbol) {
    if (!resolved.insert(symbol).second)
      return;
    if (const auto id = symbol.starts_with('!') ? numberOf(symbol) : std::nullopt) {
      enterNode(*id);
      return;
    }
    unit.dependencies.push_back(dependencyOn(symbol));
    if (symbol == "target" || symbol.starts_with('#')) { // LLVM lets these be given again.
      const std::vector<std::size_t> all = outline.findAll(symbol);
      for (const std::size_t section : std::views::reverse(all))
        pending.push_back({Step::Enter, {}, section});
    } else if (const auto section = outline.find(symbol)) {
      enter(*section);
    }
  }

  /// A section becomes a member after what it refers to, which is the order that types need.
  /// LLVM also reads metadata much faster in that order.
  void enter(std::size_t section) {
    if (!entered.insert(section).second)
      return;
    const Entity &entity = outline[section].entity();
    pending.push_back({Step::Leave, {}, section, &entity});
    follow(entity, outline[section].kind() != EntityKind::Function);
  }

  void enterBody(std::string_view function) {
    unit.dependencies.push_back(dependencyOnBody(function));
    const auto section = outline.find(function);
    if (!section || !bodies.insert(*section).second)
      return;
    pending.push_back({Step::Symbol, function});
    follow(outline[*section].entity(), true);
  }

  void enterNode(std::uint32_t id) {
    unit.dependencies.push_back(dependencyOn(metadataGroup(id)));
    const auto found = outline.findNode(id);
    if (!found)
      return;
    if (isDebugNode(found->node.text)) {
      members.push_back({found->section, nullptr, Lexer(found->node.text).next().text});
      return;
    }
    const Entity &entity = outline[found->section].entityOf(found->node);
    pending.push_back({Step::Leave, {}, found->section, &entity});
    follow(entity, true);
  }

  void follow(const Entity &entity, bool whole) {
    for (std::size_t i = whole ? entity.references.size() : entity.headerReferences; i-- > 0;)
      pending.push_back({Step::Symbol, entity.references[i]});
    if (whole)
      for (const std::string &function : entity.addressedFunctions)
        pending.push_back({Step::Body, function});
  }

  [[nodiscard]] Order orderOf(std::size_t index) const {
    const Section &section = outline[index];
    if (section.kind() == EntityKind::Target || section.kind() == EntityKind::SourceFilename)
      return {Rank::Prologue, 0};
    if (section.kind() == EntityKind::Type)
      return {Rank::Type, 0};
    if (const auto number = numberOf(section.symbol()); number && section.symbol().starts_with('@'))
      return {Rank::Numbered, *number};
    if (index == subject)
      return {Rank::Subject, 0};
    return {bodies.contains(index) ? Rank::Body : Rank::Other, 0};
  }

  void emit(const Member &member) {
    std::string &out = unit.source.text;
    const std::size_t start = out.size();
    const bool stub =
        outline[member.section].kind() == EntityKind::Function && !bodies.contains(member.section);
    const std::string_view origin = stub ? member.entity->header : member.text;
    unit.pieces.push_back({line, member.section, origin});
    if (member.section == subject)
      unit.source.line = line;

    if (member.entity != nullptr)
      member.entity->appendStripped(origin, out);
    else
      out.append(origin).append(" = !{}");
    out.append(stub ? " { unreachable }\n" : "\n");
    line += std::ranges::count(std::string_view(out).substr(start), '\n');
  }

  const Outline &outline;
  std::optional<std::size_t> subject;
  std::vector<Step> pending;
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_set<std::string_view> resolved{usualSymbols, &arena};
  std::pmr::unordered_set<std::size_t> entered{usualSymbols, &arena};
  std::unordered_set<std::size_t> bodies;
  std::vector<Member> members;
  UnitText unit;
  std::uint32_t line = 0;
};

auto pieceAt(const std::vector<UnitText::Piece> &pieces, std::uint32_t line) {
  return std::ranges::upper_bound(pieces, line, {}, &UnitText::Piece::unitLine) - 1;
}

} // namespace

Range UnitText::toDocument(const Outline &outline, Range range) const {
  if (pieces.empty())
    return {};
  const Piece &piece = *pieceAt(pieces, range.start.line);
  const Range origin = outline.rangeOf(piece.section, piece.origin);
  const auto map = [&](Position position) {
    position.line = position.line - piece.unitLine + origin.start.line;
    return std::min(position, origin.end);
  };
  return {map(range.start), map(std::max(range.start, range.end))};
}

Range UnitText::placeProblem(const Outline &outline, Range range, std::string_view text) const {
  if (pieces.empty() || text.find("expected") == std::string_view::npos)
    return toDocument(outline, range);
  const auto piece = pieceAt(pieces, range.start.line);
  const Lexer lexer(piece->origin);
  if (piece == pieces.begin() || range.start.line != piece->unitLine ||
      range.start.character != lexer.offsetOf(lexer.peek()))
    return toDocument(outline, range);
  const Position end = outline.rangeOf(piece[-1].section, piece[-1].origin).end;
  return {end, end};
}

UnitText functionUnit(const Outline &outline, std::size_t section) {
  UnitBuilder builder(outline);
  builder.addSubject(section);
  return std::move(builder).finish();
}

UnitText groupUnit(const Outline &outline, std::span<const std::size_t> sections) {
  UnitBuilder builder(outline);
  for (const std::size_t section : sections)
    builder.addBody(section);
  return std::move(builder).finish();
}

UnitText restUnit(const Outline &outline) {
  UnitBuilder builder(outline);
  for (std::size_t i = 0; i < outline.sections().size(); ++i) {
    const EntityKind kind = outline[i].kind();
    if (kind != EntityKind::None && kind != EntityKind::Function && kind != EntityKind::Metadata &&
        kind != EntityKind::Ignored && !isDebugRoot(outline[i].symbol()))
      builder.addOther(i);
  }
  return std::move(builder).finish();
}

} // namespace scevd
