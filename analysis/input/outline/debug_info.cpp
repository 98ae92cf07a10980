#include "analysis/input/outline/debug_info.h"

#include "analysis/input/outline/syntax/lexer.h"

#include <charconv>

namespace scevd {
namespace {

/// The definition of the node that a token such as `!12` names. Empty if there is none.
std::string_view definitionOf(const Outline &outline, std::string_view reference) {
  const auto id = reference.starts_with('!') ? numberOf(reference) : std::nullopt;
  const auto found = id ? outline.findNode(*id) : std::nullopt;
  return found ? found->node.text : "";
}

/// `!DILocation` for `!1 = distinct !DILocation(…)`.
std::string_view nodeClass(std::string_view definition) {
  Lexer lexer(definition);
  lexer.next();
  lexer.next();
  const Token first = lexer.next();
  return (first.is("distinct") ? lexer.next() : first).text;
}

/// The token that follows `key` or `key:`.
std::string_view valueOf(std::string_view text, std::string_view key) {
  Lexer lexer(text);
  while (const Token token = lexer.next())
    if (token.is(key)) {
      const Token value = lexer.next();
      return (value.is(":") ? lexer.next() : value).text;
    }
  return "";
}

std::uint32_t numberField(std::string_view definition, std::string_view key) {
  const std::string_view digits = valueOf(definition, key);
  std::uint32_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

std::optional<SourceLocation> locationAt(const Outline &outline, std::string_view reference) {
  const std::string_view location = definitionOf(outline, reference);
  if (nodeClass(location) != "!DILocation" || numberField(location, "line") == 0)
    return std::nullopt;
  const std::string_view scope = definitionOf(outline, valueOf(location, "scope"));
  const std::string_view file = definitionOf(outline, valueOf(scope, "file"));
  if (file.empty())
    return std::nullopt;
  return SourceLocation{unquote(valueOf(file, "filename")), numberField(location, "line"),
                        numberField(location, "column")};
}

std::optional<SourceLocation> loopStartOn(const Outline &outline, std::string_view line) {
  Lexer operands(definitionOf(outline, valueOf(line, "!llvm.loop")));
  while (const Token operand = operands.next())
    if (auto location = locationAt(outline, operand.text))
      return location;
  return std::nullopt;
}

bool isLabel(std::string_view line) {
  Lexer lexer(line);
  return lexer.next() && lexer.next().is(":");
}

std::optional<SourceLocation> firstLocationInBlock(const Outline &outline, std::uint32_t head) {
  const std::size_t function = outline.sectionAt(head);
  const std::uint32_t last = outline.firstLine(function) + outline[function].newlines();
  for (std::uint32_t number = head; number < last; ++number) {
    const std::string_view line = outline.line(number);
    if (number > head && isLabel(line))
      break;
    // A debug call's location is that of its variable's declaration.
    if (line.find("@llvm.dbg.") == std::string_view::npos)
      if (auto location = locationAt(outline, valueOf(line, "!dbg")))
        return location;
  }
  return std::nullopt;
}

/// From the arguments `TYPE %value, !variable, !DIExpression()`, the value and the variable.
/// Any other expression makes the variable something else than the value.
std::optional<std::pair<std::string_view, std::string_view>> plainBinding(std::string_view text) {
  Lexer lexer(text);
  const auto next = [&] {
    const Token token = lexer.next();
    return token.is("metadata") ? lexer.next() : token;
  };
  Token value;
  for (Token token = next(); token && !token.is(","); token = next()) {
    if (token.is("!DIArgList"))
      return std::nullopt;
    value = token;
  }
  const Token variable = next();
  for (const std::string_view expected : {",", "!DIExpression", "(", ")"})
    if (!next().is(expected))
      return std::nullopt;
  return std::pair(value.text, variable.text);
}

} // namespace

bool isDebugNode(std::string_view definition) {
  const std::string_view name = nodeClass(definition);
  return name.starts_with("!DI") || name == "!GenericDINode";
}

bool isDebugRoot(std::string_view symbol) {
  return symbol.starts_with("!llvm.dbg.") || symbol == "!llvm.module.flags";
}

std::optional<SourceLocation> sourceOf(const Outline &outline, const Loop &loop) {
  for (const Range &edge : loop.backEdges)
    if (auto location = loopStartOn(outline, outline.line(edge.end.line)))
      return location;
  return loop.head ? firstLocationInBlock(outline, loop.head->start.line) : std::nullopt;
}

SourceNames::SourceNames(const Outline &outline, std::size_t function) : outline(outline) {
  const std::string_view text = outline[function].entity().text;
  for (const std::string_view marker : {"#dbg_value(", "@llvm.dbg.value("})
    for (auto at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at)) {
      at += marker.size();
      if (const auto binding = plainBinding(text.substr(at, text.find('\n', at) - at)))
        variables.insert(*binding);
    }
}

std::optional<std::string> SourceNames::of(std::string_view value) const {
  const auto variable = variables.find(value);
  if (variable == variables.end())
    return std::nullopt;
  const std::string_view name = valueOf(definitionOf(outline, variable->second), "name");
  return name.starts_with('"') ? std::optional(unquote(name)) : std::nullopt;
}

} // namespace scevd
