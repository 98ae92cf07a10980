#include "server/queries/selection.h"

#include "analysis/demangled.h"
#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>

namespace scevd {
namespace {

/// `ns::sum` for `ns::sum<int>`.
std::string_view withoutTemplateArguments(std::string_view name) {
  int depth = 0;
  for (std::size_t i = name.size(); name.ends_with('>') && i-- > 0;) {
    depth += static_cast<int>(name[i] == '>') - static_cast<int>(name[i] == '<');
    if (depth == 0)
      return name.substr(0, i - (name.substr(0, i).ends_with("::") ? 2 : 0));
  }
  return name;
}

/// Rust's legacy mangling ends a path in `::h` and 16 hexadecimal digits.
std::string_view withoutRustHash(std::string_view name) {
  constexpr std::size_t hashSize = 19;
  const std::size_t hash = name.rfind("::h");
  return hash != std::string_view::npos && hash + hashSize == name.size() ? name.substr(0, hash)
                                                                          : name;
}

bool mentions(const Section &function, std::string_view name) {
  const std::string symbol = symbolOf(name);
  Lexer lexer(function.entity().text);
  while (const Token token = lexer.next())
    if (token.isName(name.front()) &&
        (token.text[1] == '"' ? symbolOf(token.text) == symbol : token.is(symbol)))
      return true;
  return false;
}

std::vector<std::size_t> allFunctions(const Outline &outline, std::optional<Range> lines = {}) {
  std::vector<std::size_t> functions;
  const std::size_t end =
      lines ? outline.sectionAt(lines->end.line) + 1 : outline.sections().size();
  for (std::size_t i = lines ? outline.sectionAt(lines->start.line) : 0; i < end; ++i)
    if (outline[i].kind() == EntityKind::Function)
      functions.push_back(i);
  return functions;
}

std::vector<std::size_t> functionsCalled(const Outline &outline, const std::string &wanted) {
  const std::string symbol = wanted.starts_with('@') ? symbolOf(wanted) : "@" + wanted;
  std::vector<std::size_t> found = outline.findAll(symbol);
  const bool declared = !found.empty() && outline[found.front()].kind() == EntityKind::Declaration;
  std::erase_if(found, [&](std::size_t i) { return outline[i].kind() != EntityKind::Function; });
  if (found.empty()) {
    found = allFunctions(outline);
    std::erase_if(found, [&](std::size_t i) {
      return outline[i].symbol().empty() || !namesFunction(wanted, bareName(outline[i].symbol()));
    });
  }
  if (found.empty())
    throw AbsentFunction(declared ? "function '" + wanted + "' is only declared in this file"
                                  : "no function named '" + wanted + "' in this file");
  return found;
}

bool holdsLine(const Range &range, std::uint32_t line) {
  return range.start.line <= line && Position{line, 0} < range.end;
}

bool holdsLine(const Loop &loop, std::uint32_t line) {
  if (loop.spans.empty())
    return loop.range && holdsLine(*loop.range, line);
  return std::ranges::any_of(loop.spans, [&](const Range &span) { return holdsLine(span, line); });
}

bool holdsCharacter(const Loop &loop, Position position) {
  return loop.range && loop.range->start.line == position.line && loop.range->contains(position);
}

/// Whether `wanted` is the name, less any of its leading scopes.
bool endsName(std::string_view wanted, std::string_view name) {
  return name.ends_with(wanted) && (name.size() == wanted.size() ||
                                    name.substr(0, name.size() - wanted.size()).ends_with("::"));
}

} // namespace

std::string plainName(const std::string &linkageName) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(linkageName.c_str()))
    return linkageName;
  const std::unique_ptr<char, void (*)(void *)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return name ? name.get() : linkageName;
}

bool namesSourceFunction(std::string_view wanted, const std::string &linkageName) {
  const std::string brief = briefName(linkageName);
  return namesFunction(wanted, linkageName) || wanted == plainName(linkageName) ||
         endsName(wanted, brief) || endsName(wanted, withoutAnyTemplateArguments(brief));
}

std::vector<std::size_t> selectFunctions(const CompiledSource &source, const Selection &selection) {
  const auto isWanted = [&](const std::string &plain, const std::string &linkage) {
    return !selection.function || endsName(*selection.function, plain) ||
           namesSourceFunction(*selection.function, linkage);
  };
  std::vector<std::size_t> functions;
  for (std::size_t i = 0; i < source.functions.size(); ++i)
    if (const SourceFunction &each = source.functions[i];
        each.file == selection.file && isWanted(each.name, each.unit.function))
      functions.push_back(i);
  if (selection.function && functions.empty() && source.problems.empty() &&
      std::ranges::none_of(source.defined, [&](const FunctionName &each) {
        return isWanted(each.plain, each.linkage);
      }))
    throw AbsentFunction("no function named '" + *selection.function + "' in this file");
  if (const std::optional<Range> lines =
          selection.position ? Range{*selection.position, *selection.position} : selection.lines)
    std::erase_if(functions, [&](std::size_t i) {
      const Range &range = source.functions[i].range;
      return range.end.line < lines->start.line || lines->end.line < range.start.line;
    });
  return functions;
}

bool namesFunction(std::string_view wanted, std::string_view irName) {
  if (irName == wanted)
    return true;
  const std::string full = llvm::demangle(irName);
  std::string brief;
  if (!llvm::nonMicrosoftDemangle(irName, brief, /*CanHaveLeadingDot=*/true, /*ParseParams=*/false))
    brief = full;
  const std::string_view path = withoutRustHash(brief);
  // A template's full name starts with its return type.
  const std::string_view signature =
      std::string_view(full).substr(std::min(full.find(brief), full.size()));
  return wanted == full || wanted == signature || wanted == brief || wanted == path ||
         wanted == withoutTemplateArguments(path);
}

std::vector<std::size_t> selectFunctions(const Outline &outline, const Selection &selection) {
  std::vector<std::size_t> functions;
  if (selection.function)
    functions = functionsCalled(outline, *selection.function);
  else if (!selection.position)
    functions = allFunctions(outline, selection.lines);

  if (selection.position) {
    const std::size_t here = outline.sectionAt(selection.position->line);
    const bool wanted = selection.function ? std::ranges::binary_search(functions, here)
                                           : outline[here].kind() == EntityKind::Function;
    functions.assign(wanted ? 1 : 0, here);
  }
  if (selection.name) {
    std::erase_if(functions, [&](std::size_t i) { return !mentions(outline[i], *selection.name); });
    if (functions.empty())
      throw unknownName(selection);
  }
  return functions;
}

const Loop *loopAt(const std::vector<Loop> &loops, Position position) {
  const auto fit = [&](const Loop &loop) {
    return std::pair(holdsCharacter(loop, position), loop.depth);
  };
  const Loop *best = nullptr;
  for (const Loop &loop : loops)
    if (holdsLine(loop, position.line) && (best == nullptr || fit(loop) > fit(*best)))
      best = &loop;
  return best;
}

void narrowToLoop(std::span<Answer> answers, Position position) {
  // Of two functions' loops that hold a line, the lambda's starts later.
  const auto fit = [&](const Loop &loop) {
    return std::pair(holdsCharacter(loop, position), loop.range.value_or(Range()).start);
  };
  std::pair<bool, Position> best;
  for (const Answer &answer : answers)
    if (const Loop *loop = loopAt(answer.loops, position))
      best = std::max(best, fit(*loop));
  for (Answer &answer : answers) {
    const Loop *chosen = loopAt(answer.loops, position);
    const std::optional<std::string> id =
        chosen != nullptr && fit(*chosen) == best ? std::optional(chosen->id) : std::nullopt;
    std::erase_if(answer.loops, [&](const Loop &loop) { return loop.id != id; });
    std::erase_if(answer.exitValues, [&](const ExitValue &value) { return value.loop != id; });
    std::erase_if(answer.expansions, [&](const Expansion &cost) { return cost.loop != id; });
  }
}

void narrowToValuesOfLoop(std::span<Answer> answers, Position position) {
  for (Answer &answer : answers) {
    const Loop *loop = loopAt(answer.loops, position);
    const auto isElsewhere = [&](const ValueEvolution &value) { return value.loop != loop->id; };
    if (loop != nullptr && !std::ranges::all_of(answer.values, isElsewhere))
      std::erase_if(answer.values, isElsewhere);
  }
}

BadQuestion unknownName(const Selection &selection) {
  std::string place = "this file";
  if (selection.function)
    place = "function '" + *selection.function + "'";
  else if (selection.position)
    place = "the function on line " + std::to_string(selection.position->line + 1);
  return BadQuestion{"no value named '" + selection.name.value_or("") + "' in " + place};
}

} // namespace scevd
