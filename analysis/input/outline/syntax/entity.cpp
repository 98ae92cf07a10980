#include "analysis/input/outline/syntax/entity.h"

#include "analysis/input/outline/syntax/lexer.h"

#include <algorithm>
#include <unordered_set>

namespace scevd {
namespace {

bool isDebugAttachment(const Token &token) {
  return token.is("!dbg") || token.is("!DIAssignID") || token.is("!heapallocsite");
}

/// Whether a `%name` after this word is surely a value or a block.
bool introducesValue(const Token &token) {
  return token.is("ptr") || token.is("label") ||
         (token.text.starts_with('i') && numberOf(token.text));
}

/// A lone CR ends no line, so what follows it has a column to keep.
bool isAtLineEnd(std::string_view rest) {
  rest.remove_prefix(rest.starts_with('\r') ? 1 : 0);
  return rest.empty() || rest.starts_with('\n');
}

/// Moves past `!12` or `!DILocation(…)`.
bool skipMetadataOperand(Lexer &lexer) {
  const Token node = lexer.next();
  return node.isName('!') &&
         (numberOf(node.text) || (lexer.peek().is("(") && lexer.skipBrackets()));
}

/// Moves past what follows a call's arguments: attributes and attachments.
void skipCallSuffix(Lexer &lexer) {
  for (Lexer ahead = lexer;; lexer = ahead) {
    const Token token = ahead.next();
    const bool attribute = (token.isName('#') && numberOf(token.text)) || token.is("nounwind");
    if (!attribute && !(token.is(",") && ahead.next().isName('!') && skipMetadataOperand(ahead)))
      return;
  }
}

class Scanner {
public:
  Scanner(EntityKind kind, std::string_view text) : kind(kind), text(text), lexer(text) {}

  Entity scan() && {
    while (const Token token = lexer.nextOrComment()) {
      if (token.kind == TokenKind::Comment) {
        blank(lexer.offsetOf(token));
        continue;
      }
      if (isPastEnd(token)) {
        entity.stray = token.text;
        break;
      }
      if (!skipDebugInfo(token))
        take(token);
      end = lexer.offset();
    }
    finish();
    return std::move(entity);
  }

private:
  [[nodiscard]] bool isPastEnd(const Token &token) const {
    if (kind == EntityKind::None || bodyClosed)
      return true;
    if (kind == EntityKind::Function || !previous)
      return false;
    if ((token.is("define") || token.is("declare")) && !lexer.peek().is(":"))
      return true;
    if (depth > 0 || previous.is("=") || previous.is(",") || token.is(",") || token.nesting() > 0 ||
        (kind == EntityKind::Declaration && ownName.empty()))
      return false;
    // Only an indented line directly below continues an entity.
    const std::string_view gap = text.substr(end, lexer.offsetOf(token) - end);
    return gap.ends_with('\n') || std::ranges::count(gap, '\n') > 1;
  }

  void take(const Token &token) {
    if (token.kind == TokenKind::Name)
      takeName(token);
    else if (token.kind == TokenKind::Word)
      takeWord(token);
    else
      takePunctuation(token);
    isInList = previous.is("(") || previous.is(",");
    previous = token;
  }

  void takeName(const Token &token) {
    if (token.isName('@') && ownName.empty())
      ownName = token.text;
    if (token.isName('%') && previous.is("label"))
      awaitedBlocks.insert(token.text.substr(1));
    if (token.isName('%') && (introducesValue(previous) || lexer.peek().is("=")))
      return;
    if (token.isName('!') && !numberOf(token.text))
      return;
    if (seen.insert(token.text).second)
      entity.references.push_back(symbolOf(token.text));
  }

  void takeWord(const Token &token) {
    if (token.is("call")) {
      callStart = lexer.offsetOf(
          previous.text.ends_with("tail") && previous.kind == TokenKind::Word ? previous : token);
    } else if (token.is("comdat") && !ownName.empty() && !lexer.peek().is("(")) {
      entity.references.push_back("$" + symbolOf(ownName).substr(1));
    } else if (token.is("blockaddress")) {
      if (Lexer ahead = lexer; ahead.next().is("("))
        entity.addressedFunctions.push_back(symbolOf(ahead.next().text));
    } else if (token.is("prefix") || token.is("prologue")) {
      hasPrefixData = true;
    } else if (token.is("inrange") && previous.is(",") && !lexer.peek().is("(")) {
      // Clang 18 and older mark vtable indices so. LLVM no longer reads it; it was only a promise.
      blank(lexer.offsetOf(token));
    }
  }

  void takePunctuation(const Token &token) {
    if (inBody) {
      if (token.is(":") && !isInList)
        awaitedBlocks.erase(previous.text);
      // Braces alone count here, so that a half-typed `(` does not hide the function's end.
      if (token.is("{") || token.is("}"))
        depth += token.nesting();
      bodyClosed = depth == 0;
      return;
    }
    if (opensBody(token)) {
      inBody = true;
      entity.header = text.substr(0, end);
      entity.headerReferences = entity.references.size();
    }
    depth += token.nesting();
  }

  [[nodiscard]] bool opensBody(const Token &token) const {
    if (kind != EntityKind::Function || !token.is("{") || depth != 0 || ownName.empty() ||
        previous.is("!"))
      return false;
    // Prefix data may hold braces too. The body's is then the one that ends its line.
    return !hasPrefixData || text.find('\n', lexer.offset()) < lexer.offsetOf(lexer.peek());
  }

  /// Blanks the debug info that starts here. What is malformed stays, for LLVM to report.
  bool skipDebugInfo(const Token &token) {
    if (malformed || (token.kind != TokenKind::Name && !token.is("uselistorder")))
      return false;
    Lexer ahead = lexer;
    std::size_t begin = lexer.offsetOf(token);
    if (isDebugAttachment(token) && !ahead.peek().is("=")) {
      begin = previous.is(",") ? lexer.offsetOf(previous) : begin;
      malformed = !skipMetadataOperand(ahead);
    } else if (inBody && token.text.starts_with("#dbg_")) {
      malformed = !ahead.skipBrackets();
    } else if (inBody && token.text.starts_with("@llvm.dbg.") && previous.is("void") && callStart) {
      begin = *callStart;
      malformed = !ahead.skipBrackets();
      skipCallSuffix(ahead);
    } else if (inBody && token.is("uselistorder") && !ahead.peek().is(":")) {
      while (ahead.peek() && !ahead.peek().is("{"))
        ahead.next();
      malformed = !ahead.skipBrackets();
    } else {
      return false;
    }
    if (malformed)
      return false;
    noteDebugReferences(ahead.offset());
    blank(begin);
    previous = {TokenKind::Word, text.substr(lexer.offset(), 0)};
    callStart.reset();
    return true;
  }

  void noteDebugReferences(std::size_t until) {
    while (lexer.offset() < until)
      if (const Token token = lexer.next(); token.isName('!') && numberOf(token.text))
        entity.debugReferences.push_back(spanFrom(lexer.offsetOf(token)));
  }

  /// Blanks up to the cursor, with the spaces before and any blank that this touches.
  void blank(std::size_t begin) {
    while (begin > 0 && (text[begin - 1] == ' ' || text[begin - 1] == '\t'))
      --begin;
    for (; !entity.blanks.empty() && entity.blanks.back().end >= begin; entity.blanks.pop_back())
      begin = std::min<std::size_t>(begin, entity.blanks.back().begin);
    entity.blanks.push_back(spanFrom(begin));
  }

  [[nodiscard]] Entity::Span spanFrom(std::size_t begin) const {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(lexer.offset())};
  }

  /// For a function that lacks its `{`. Its callers must not inherit what its body refers to.
  void endHeaderAtFirstLine() {
    entity.header = entity.text.substr(0, entity.text.find('\n'));
    const std::vector<std::string> own = scanEntity(kind, entity.header).references;
    std::erase_if(entity.references, [&](const std::string &symbol) {
      return std::ranges::find(own, symbol) != own.end();
    });
    entity.references.insert(entity.references.begin(), own.begin(), own.end());
    entity.headerReferences = own.size();
  }

  void finish() {
    entity.text = text.substr(0, end);
    entity.mayJumpBack = !awaitedBlocks.empty();
    if (!inBody) {
      entity.header = entity.text;
      entity.headerReferences = entity.references.size();
      if (kind == EntityKind::Function && entity.text.find('\n') != std::string_view::npos)
        endHeaderAtFirstLine();
    }
    entity.blanks.shrink_to_fit();
    entity.debugReferences.shrink_to_fit();
  }

  EntityKind kind;
  std::string_view text;
  Lexer lexer;
  Entity entity;

  Token previous;
  std::string_view ownName;
  std::unordered_set<std::string_view> seen;
  /// Those that were jumped to, and whose labels have not come since.
  std::unordered_set<std::string_view> awaitedBlocks;
  /// Whether `previous` is, as `argmem` in `memory(argmem: read)`.
  bool isInList = false;
  std::optional<std::size_t> callStart;
  std::size_t end = 0;
  int depth = 0;
  bool hasPrefixData = false;
  bool inBody = false;
  bool bodyClosed = false;
  bool malformed = false;
};

} // namespace

void Entity::appendStripped(std::string_view prefix, std::string &out) const {
  std::size_t at = 0;
  for (const Span &span : blanks) {
    if (span.begin >= prefix.size())
      break;
    out.append(prefix.substr(at, span.begin - at));
    at = std::min<std::size_t>(span.end, prefix.size());
    const std::string_view blanked = prefix.substr(span.begin, at - span.begin);
    out.append(std::ranges::count(blanked, '\n'), '\n');
    // A blank that ends its line leaves nothing, so the unit outlives renumbered debug info.
    if (!isAtLineEnd(prefix.substr(at)))
      out.append(blanked.size() - (blanked.rfind('\n') + 1), ' ');
  }
  out.append(prefix.substr(at));
}

Entity scanEntity(EntityKind kind, std::string_view text) { return Scanner(kind, text).scan(); }

} // namespace scevd
