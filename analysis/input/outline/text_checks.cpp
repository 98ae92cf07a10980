#include "analysis/input/outline/text_checks.h"

#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>

namespace scevd {
namespace {

Problem problemAt(const Outline &outline, std::size_t section, std::string_view part,
                  std::string text) {
  return {
      .code = Code::ParseError, .text = std::move(text), .range = outline.rangeOf(section, part)};
}

Problem inFunction(const Section &section, Problem problem) {
  if (section.kind() == EntityKind::Function && !section.symbol().empty())
    problem.function = bareName(section.symbol());
  return problem;
}

std::optional<Problem> checkStray(const Outline &outline, std::size_t section,
                                  const Entity &entity) {
  if (entity.stray.empty())
    return std::nullopt;
  std::string text = "expected top-level entity";
  if (entity.stray == "define" || entity.stray == "declare")
    text = "scevd reads '" + std::string(entity.stray) + "' only at the start of a line";
  else if (entity.stray.starts_with("/*"))
    text = "this comment does not end before the next top-level entity; use ';' comments there";
  return problemAt(outline, section, entity.stray.substr(0, entity.stray.find('\n')), text);
}

/// True of nearly every node that a compiler prints, and far quicker to tell than by scanning.
bool isPlainlyWellFormed(std::string_view node) {
  node = node.substr(0, node.find_last_not_of(" \r\n") + 1);
  const std::string_view value = node.substr(node.find('=') + 1);
  if (!(value.starts_with(" !") || value.starts_with(" distinct !")) ||
      !(value.ends_with(')') || value.ends_with('}')) || value.find('\n') != std::string_view::npos)
    return false;
  unsigned opened = 0;
  unsigned closed = 0;
  unsigned quotes = 0;
  for (const char c : value) {
    opened += static_cast<unsigned>(c == '(') + static_cast<unsigned>(c == '{');
    closed += static_cast<unsigned>(c == ')') + static_cast<unsigned>(c == '}');
    quotes += static_cast<unsigned>(c == '"');
  }
  return opened == 1 && closed == 1 && quotes % 2 == 0;
}

std::optional<Problem> checkNode(const Outline &outline, std::size_t section,
                                 std::string_view node) {
  if (isPlainlyWellFormed(node))
    return std::nullopt;
  const Entity entity = scanEntity(EntityKind::Metadata, node);
  Lexer lexer(entity.text);
  const Token name = lexer.next();
  lexer.next();
  if (lexer.peek().is("distinct"))
    lexer.next();
  if (!lexer.next().text.starts_with('!') || !lexer.skipBrackets() || lexer.next())
    return problemAt(outline, section, name.text,
                     "metadata '" + std::string(name.text) + "' is malformed or never closed");
  return checkStray(outline, section, entity);
}

void checkNodes(const Outline &outline, std::size_t section, std::vector<Problem> &problems) {
  const Section &group = outline[section];
  bool mayRepeat = outline.find(group.symbol()) != section;
  for (std::size_t i = 0; i < group.nodeCount(); ++i) {
    const MetadataNode node = group.node(i);
    mayRepeat = mayRepeat || (i > 0 && node.id <= group.node(i - 1).id);
    const auto first = mayRepeat ? outline.findNode(node.id) : std::nullopt;
    if (first && first->node.text.begin() != node.text.begin())
      problems.push_back(
          problemAt(outline, section, Lexer(node.text).next().text,
                    "metadata '!" + std::to_string(node.id) + "' is already defined"));
    else if (auto problem = checkNode(outline, section, node.text))
      problems.push_back(std::move(*problem));
  }
}

std::optional<Problem> checkDefined(const Outline &outline, std::size_t section,
                                    std::string_view reference) {
  if (const auto id = numberOf(reference); !id || outline.findNode(*id))
    return std::nullopt;
  return problemAt(outline, section, reference,
                   "use of undefined metadata '" + std::string(reference) + "'");
}

std::optional<Problem> checkDebugRoot(const Outline &outline, std::size_t section) {
  Lexer lexer(outline[section].entity().text);
  while (const Token token = lexer.next())
    if (auto problem =
            token.isName('!') ? checkDefined(outline, section, token.text) : std::nullopt)
      return problem;
  return checkNode(outline, section, outline[section].text());
}

} // namespace

std::optional<Problem> checkFunctionName(const Outline &outline, std::size_t section) {
  const Section &function = outline[section];
  if (function.symbol().empty())
    return problemAt(outline, section, function.line(0),
                     "expected the function's name and parameters, as in 'define void @name()'");
  const std::size_t first = outline.find(function.symbol()).value_or(section);
  if (first == section)
    return std::nullopt;
  Lexer lexer(function.text());
  Token name = lexer.next();
  while (!name.isName('@'))
    name = lexer.next();
  return inFunction(function,
                    problemAt(outline, section, name.text,
                              "invalid redefinition of function '" + std::string(name.text) +
                                  "', which line " + std::to_string(outline.firstLine(first) + 1) +
                                  " already names"));
}

std::optional<Problem> checkDebugReferences(const Outline &outline, std::size_t section) {
  const Entity &entity = outline[section].entity();
  for (const auto [begin, end] : entity.debugReferences)
    if (auto problem = checkDefined(outline, section, entity.text.substr(begin, end - begin)))
      return inFunction(outline[section], std::move(*problem));
  return std::nullopt;
}

std::vector<Problem> checkTopLevel(const Outline &outline) {
  std::vector<Problem> problems;
  const auto report = [&](std::optional<Problem> problem) {
    if (problem)
      problems.push_back(std::move(*problem));
    return problem.has_value();
  };
  // A file that is cut short lacks every global's node. Saying so once is enough.
  bool lacksNodes = false;
  for (std::size_t i = 0; i < outline.sections().size(); ++i) {
    const Section &section = outline[i];
    if (section.kind() == EntityKind::Metadata) {
      checkNodes(outline, i, problems);
    } else if (isDebugRoot(section.symbol())) {
      report(checkDebugRoot(outline, i));
    } else {
      report(checkStray(outline, i, section.entity()));
      if (section.kind() != EntityKind::Function && !lacksNodes)
        lacksNodes = report(checkDebugReferences(outline, i));
    }
  }
  return problems;
}

} // namespace scevd
