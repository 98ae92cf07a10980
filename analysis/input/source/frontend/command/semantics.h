#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace scevd {

/// Whose meaning the flags have. Flags that come without a compiler have GCC's.
enum class Family : std::uint8_t { Gcc, Clang, Microsoft };

struct GccVersion {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  /// The compiler is not installed.
  bool isGuessed = false;
};

/// What a project's flags ask of the program that Clang's own options cannot say. A string holds
/// the flag as the project wrote it, for messages, and is empty if no flag asks for that.
struct Semantics {
  Family family = Family::Gcc;
  /// Set if the project's own files are to see this GCC's predefined macros.
  std::optional<GccVersion> gcc;
  /// The checkout's folder, to notice when its path gets into the program. May be empty.
  std::string checkout;
  /// Whether a command for this very file has `-x c` or `-x c++`, and so makes an object of it.
  bool isCompiledAsSource = false;

  /// `-fopenmp`, or `-fopenmp-simd`, which has only the `simd` directives followed.
  std::string openMp;
  bool onlySimd = false;
  /// As `-fopenmp-version` gives it: 45 for 4.5.
  unsigned openMpVersion = 0;
  std::string openAcc;

  /// Any floating-point operation may round otherwise than IEEE 754's default.
  std::string otherRounding;
  /// A product and a sum may be rounded once, whatever the target seems to have.
  std::string fusing;
  /// Whether `-ffp-contract` or the dialect keeps GCC from fusing where the target can.
  bool limitsFusing = false;
  /// The last flag that may give instructions fast-math flags.
  std::string fastMath;
  bool usesSse = false;
  bool hasFloatConstants = false;

  bool hasUnsignedBitFields = false;
  /// An instruction that traps may throw.
  std::string trapsThrow;
  /// Literals are in an encoding that Clang does not have.
  std::string inputCharset;
  std::string wideCharset;
  /// In the order given, each `-fsanitize=` and `-fno-sanitize=`. Only their macros apply.
  std::vector<std::string> sanitizers;
  bool forbidsInterposition = false;
  /// Definitions, as for `-D`, that the compiler makes for flags which Clang is not given.
  std::vector<std::string> macros;
  /// The symbols that the linker is told to replace, by `--wrap` or `--defsym`.
  std::vector<std::string> relinked;
  /// GCC's `-fconcepts`, which Clang has only as a part of C++20.
  bool hasConcepts = false;

  /// Whether the flag applies by way of these members, though Clang does not get it.
  [[nodiscard]] bool follows(llvm::StringRef flag) const;
};

/// Reads `all` the flags, each in its usual spelling, in order. Throws BadCommand for a flag that
/// could change any answer, and that cannot be followed.
Semantics readSemantics(const std::vector<std::string> &all, Family family);

/// Whether a file must be refused if Clang rejects this flag, since it decides sizes or values.
bool isIndispensable(llvm::StringRef flag);

} // namespace scevd
