#pragma once

// A function of a standard container or of its iterators, as the standard declares it.
//
// A container is modelled by two cells that lie in its object: its size, and behind that a pointer.
// The pointer leads to the elements if they can be indexed, and else only changes with each change
// of the container. Every function that could touch the library's own fields is replaced by one
// that works on these cells, so the two layouts never meet.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Argument;
class Function;
} // namespace llvm

namespace scevd {

/// Containers that behave alike. They are bits, so that a row of the table can name several.
enum ContainerFamily : std::uint8_t {
  Vector = 1,
  String = 2,
  Deque = 4,
  /// `vector<bool>`.
  Bits = 8,
  List = 16,
  /// It has room for its size alone.
  ForwardList = 32,
  /// Sets and maps, ordered or not.
  UniqueKeys = 64,
  MultipleKeys = 128,
};

/// Their iterators are pointers.
constexpr unsigned contiguous = Vector | String;
constexpr unsigned indexed = contiguous | Deque;

/// The family of the standard's class template of this name.
std::optional<ContainerFamily> familyNamed(std::string_view name);

struct Container {
  ContainerFamily family = Vector;
  /// Equal only for the same type.
  std::string type;
  std::uint64_t elementBytes = 1;
  std::uint64_t iteratorBytes = 0;
  /// Whether its elements are trivially copyable, so that none holds a container.
  bool isFlat = false;
  bool isHashed = false;
};

struct Parameter {
  /// The letters make up a routine's shape, which tells overloads apart.
  enum Kind : char {
    Size = 'n',
    /// A container of the routine's own type, by `const &` and by any other reference.
    Peer = 'c',
    MutablePeer = 'm',
    Iterator = 'i',
    InitializerList = 'l',
    Other = 'o',
  };

  Kind kind = Other;
  /// Null unless it is passed as just one. An initializer list has its size here.
  llvm::Argument *argument = nullptr;
  /// What it refers to, if that is a container.
  std::optional<Container> container;
  bool isWritable = false;
  /// Whether it refers to plain data that is only copied.
  bool isCopied = false;
  /// Whether that is, or holds, a pointer and nothing else.
  bool isPointer = false;
  /// Whether the library may keep its address in an element, as a span does.
  bool isKept = false;
  /// Whether it is neither an element nor a key, so that a constructor of the user's may get it.
  bool isConverted = false;
  /// Whether it points at a string of bytes.
  bool isText = false;
  /// For a pointer, or an iterator that is just one: the size of an element.
  std::uint64_t stride = 0;
};

/// What the library's own code for a routine may do, apart from its work on the container.
struct Conduct {
  /// Whether it runs the user's code, or writes more than its arguments point at.
  bool reachesOut = false;
  bool allocates = false;
  /// Whether it may throw or end the program.
  bool mayFail = false;
};

struct Routine {
  llvm::Function *function = nullptr;
  /// Such as `push_back`, `operator++`, `constructor` or `destructor`.
  std::string name;
  /// The container that it belongs to, or whose iterator it belongs to.
  Container owner;
  bool isOfIterator = false;
  /// Null if it is no member.
  llvm::Argument *object = nullptr;
  bool isConst = false;
  /// Without a last one that is an allocator.
  std::vector<Parameter> parameters;
  const llvm::Argument *allocator = nullptr;
  bool returnsObject = false;
  /// Of a result that is a class.
  std::uint64_t resultBytes = 0;
  Conduct conduct;
};

} // namespace scevd
