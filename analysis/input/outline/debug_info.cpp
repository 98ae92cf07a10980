#include "analysis/input/outline/debug_info.h"

#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>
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

/// Of a location's scope.
std::string fileAt(const Outline &outline, std::string_view location) {
  const std::string_view scope = definitionOf(outline, valueOf(location, "scope"));
  const std::string_view file = definitionOf(outline, valueOf(scope, "file"));
  return file.empty() ? "" : unquote(valueOf(file, "filename"));
}

bool isLibrary(std::string_view file) {
  constexpr std::string_view marks[] = {"/rustc/",      "library/core/",     "library/alloc/",
                                        "library/std/", "/.cargo/registry/", "/include/c++/"};
  return file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") ||
         std::ranges::any_of(marks, [&](std::string_view mark) {
           return file.find(mark) != std::string_view::npos;
         });
}

/// The innermost frame that is the user's. If none is, the innermost.
std::optional<SourceLocation> locationAt(const Outline &outline, std::string_view reference) {
  constexpr int mostFrames = 256;
  std::optional<SourceLocation> innermost;
  for (int frame = 0; frame < mostFrames; ++frame) {
    const std::string_view location = definitionOf(outline, reference);
    if (nodeClass(location) != "!DILocation")
      break;
    SourceLocation here{fileAt(outline, location), numberField(location, "line"),
                        numberField(location, "column")};
    if (here.line != 0 && !here.file.empty() && !isLibrary(here.file))
      return here;
    if (here.line != 0 && !here.file.empty() && !innermost)
      innermost = std::move(here);
    reference = valueOf(location, "inlinedAt");
  }
  return innermost;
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

struct Binding {
  std::string_view value;
  SourceNames::Meaning meaning;
};

/// From the arguments `TYPE %value, !variable, !DIExpression(), !location`. Any other expression
/// than none or a fragment makes the variable something else than the value.
std::optional<Binding> plainBinding(std::string_view text) {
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
  for (const std::string_view expected : {",", "!DIExpression", "("})
    if (!next().is(expected))
      return std::nullopt;
  Binding binding{value.text, {variable.text}};
  Token token = next();
  if (token.is("DW_OP_LLVM_fragment")) {
    next();
    binding.meaning.isSecondHalf = !next().is("0");
    next();
    next();
    token = next();
  }
  if (!token.is(")"))
    return std::nullopt;
  next();
  binding.meaning.location =
      text.find("!dbg") != std::string_view::npos ? valueOf(text, "!dbg") : next().text;
  return binding;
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
  // Rust notes no start, but gives the back edge the place of the loop's head.
  for (const Range &edge : loop.backEdges)
    if (auto location = locationAt(outline, valueOf(outline.line(edge.end.line), "!dbg")))
      return location;
  return loop.head ? firstLocationInBlock(outline, loop.head->start.line) : std::nullopt;
}

SourceNames::SourceNames(const Outline &outline, std::size_t function) : outline(outline) {
  const std::string_view text = outline[function].entity().text;
  for (const std::string_view marker : {"#dbg_value(", "@llvm.dbg.value("})
    for (auto at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at)) {
      at += marker.size();
      if (const auto binding = plainBinding(text.substr(at, text.find('\n', at) - at)))
        variables[binding->value].push_back(binding->meaning);
    }
}

std::optional<std::string> SourceNames::of(std::string_view value) const {
  const auto meanings = variables.find(value);
  if (meanings == variables.end())
    return std::nullopt;
  for (const bool mayBeInlined : {false, true})
    for (const Meaning &meaning : meanings->second) {
      const std::string_view location = definitionOf(outline, meaning.location);
      const std::string_view variable = definitionOf(outline, meaning.variable);
      const std::string_view name = valueOf(variable, "name");
      if (!name.starts_with('"') || (!valueOf(location, "inlinedAt").empty() &&
                                     (!mayBeInlined || isLibrary(fileAt(outline, location)))))
        continue;
      if (!meaning.isSecondHalf)
        return unquote(name);
      // A slice of Rust's is a pointer and a length.
      const std::string_view type =
          valueOf(definitionOf(outline, valueOf(variable, "type")), "name");
      if (type.starts_with("\"&[") || type.starts_with("\"&mut [") || type == "\"&str\"")
        return unquote(name) + (*meaning.isSecondHalf ? ".len()" : ".as_ptr()");
    }
  return std::nullopt;
}

} // namespace scevd
