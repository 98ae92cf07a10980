#pragma once

// What a unit knows of the source that its function came from. It is written while the AST lives,
// so that the unit needs none. Lines count from the function's first, so moving it changes nothing.

#include "analysis/model/loop.h"

#include <optional>
#include <string>
#include <vector>

namespace scevd {

/// A value of the unit's function.
struct ValueRef {
  /// Counts the arguments, then the instructions.
  std::optional<std::uint32_t> index;
  /// Or a constant, as IR.
  std::string constant;
};

/// A scalar as the source writes it.
struct Wording {
  std::string text;
  bool isSigned = false;
  /// For a pointer, the size of what it points at.
  std::uint64_t scale = 1;
  /// Whether its type's alignment makes the pointer a multiple of that.
  bool isAligned = true;
};

/// How a pointer reads when it counts bytes.
inline std::string addressText(const std::string &pointer) { return "(uintptr_t)" + pointer; }

/// A local variable, or a scalar member of one.
struct SourceVariable {
  Wording wording;
  std::string type;
  bool isParameter = false;
  /// False for one that only helps to spell memory, such as a reference or an array.
  bool isValue = true;
  /// Its declaration, then its other occurrences.
  std::vector<Range> places;
};

/// A variable with a value. One that lives in memory has none.
struct Held {
  std::uint32_t variable = 0;
  ValueRef value;
};

/// A variable that a loop mentions.
struct LoopVariable {
  std::uint32_t variable = 0;
  /// At the start of a trip or, if each trip sets it before any use, as set.
  ValueRef eachTrip;
  /// On reaching the statement after the loop.
  ValueRef atEnd;
  bool changes = false;
  /// Whether the loop's head or body declares it.
  bool isOwn = false;
  bool usedAfter = false;
};

struct SourceLoop {
  enum class State : std::uint8_t {
    /// LLVM sees a loop at `header`.
    Natural,
    /// A jump at `cause` leads into it.
    Irreducible,
    /// No path leads to its body.
    Unreachable,
    /// No path leads back. `Once` also has none around the body.
    Once,
    AtMostOnce,
    /// No code is made for it, in any instance of its template.
    NotInstantiated,
    /// Its function has errors.
    Broken,
    /// A flag changes its function in a way that is not followed, as `unsupported` says.
    Unsupported,
  };

  State state = State::NotInstantiated;
  std::string label;
  Range range;
  Range head;
  std::optional<Range> cause;
  std::optional<std::uint32_t> parent;
  /// Blocks, by position.
  std::uint32_t header = 0;
  std::uint32_t body = 0;
  /// What is in scope on entry.
  std::vector<Held> scope;
  std::vector<LoopVariable> variables;
  std::vector<Remedy> remedies;
  std::string unsupported;
  /// Whether each of several threads runs all its trips.
  bool isReplicated = false;
  std::vector<DeclaredFact> facts;
  /// The `volatile` locals that are read as plain ones, in it or on the way to it.
  std::vector<std::string> privateVolatiles;
};

/// One way to write what a load reads. It is true at a loop's entry if the variables hold those
/// values there, and the memory still holds what the loads read.
struct Spelling {
  Wording wording;
  /// Equal for two spellings only if they mean the same memory.
  std::string identity;
  std::vector<Held> needs;
  /// The load itself comes last.
  std::vector<std::uint32_t> reads;
  /// For the end of a container: the text of its start, and of their distance.
  std::string start;
  std::string size;
  /// For a cell of a container's model: the container. The cell itself may have no text.
  std::string owner;
  /// The loops, by position, at which a local hides a name in its text.
  std::vector<std::uint32_t> hiddenAt;
};

/// What the source has where an argument or an instruction comes from.
struct Place {
  /// As the subject of a sentence.
  std::string text;
  std::optional<Range> range;
  bool isSigned = false;
  /// Whether the text is words about the code, such as "the call to f", and not the code itself.
  bool isPhrase = false;
  /// The member that is read or addressed, such as `next`, or the function that is called.
  std::string shortName;
};

/// What a pointer leads to, in the names of the parameters and globals.
struct Pointee {
  ValueRef pointer;
  std::string text;
  std::uint64_t type = 0;
};

/// An object that another file or the linker places.
struct Address {
  ValueRef object;
  Wording wording;
};

struct SourceNotes {
  std::string displayName;
  /// Parents come before their children.
  std::vector<SourceLoop> loops;
  std::vector<SourceVariable> variables;
  std::vector<Spelling> spellings;
  std::vector<Address> addresses;
  /// By ValueRef::index.
  std::vector<Place> places;
  /// For work alone: the variables that start as an argument.
  std::vector<Held> arguments;
  /// Likewise: of its arguments, and of those that it passes. The outermost come first.
  std::vector<Pointee> pointees;
  /// Whether it is the library's or the compiler's, and has no other notes.
  bool isBare = false;
};

std::string encodeNotes(const SourceNotes &notes);
SourceNotes decodeNotes(const std::string &bytes);

} // namespace scevd
