#pragma once

// The door for C and C++. This header is itself free of Clang and LLVM.

#include "analysis/engine.h"
#include "analysis/model/remark.h"

#include <functional>

namespace scevd {

/// Whose loops a compile gives.
enum class Coverage : std::uint8_t {
  File,
  /// With those of the project's files that it includes, unless it is seen through an includer.
  WithIncluded,
  /// None: it is only preprocessed, to learn what it includes.
  IncludesOnly,
};

/// A source file or header to compile. Paths are absolute.
struct SourceRequest {
  std::string path;
  /// Texts that stand in for files, by path. It always holds `path`, without a byte-order mark.
  std::map<std::string, std::string> texts;
  /// The compiler's flags. Given, they take the place of any database.
  std::optional<std::vector<std::string>> flags;
  /// The folder that relative paths in `flags` start from; the file's own unless given.
  std::optional<std::string> directory;
  /// The folder of the compilation database; searched for unless given.
  std::optional<std::string> database;
  /// Globs of the compilers that may be run to learn their targets and include folders.
  std::vector<std::string> allowedCompilers;
  /// If set, the disk seems to hold nothing but these folders and the system's include folders.
  /// They have no symbolic link in their paths.
  std::optional<std::vector<std::string>> readable;
  /// The values of `CPATH` and the like. The process's own are not looked at.
  std::map<std::string, std::string> includePaths;
  Coverage coverage = Coverage::File;
  /// For an audit: a file that has an entry ignores `.clangd`, and the result has its `comments`.
  bool isAudited = false;
  /// Which of the file's entries in the database gives the flags.
  std::uint32_t entry = 0;
  /// For a header: one of its `otherIncluders`. There are no functions if that does not enter it.
  std::optional<std::string> includer;
  /// Whether other tools' annotations count as declared facts.
  bool foreignAnnotations = false;
  /// Whether it is likely to be asked for again, so that a CompileMemory is worth using.
  bool mayRecur = false;
  /// Whether every function is to have a unit, made for its work. Not for `Coverage::File`.
  bool wantsWork = false;
  /// Whether the ModuleSink is to be called.
  bool wantsModule = false;
  /// If set, the result has `optimised` in place of `functions`. Not for `Coverage::File`.
  std::optional<OptimiserTask> optimiser;

  /// Whether an editor's hints can do without it.
  [[nodiscard]] bool isInBackground() const { return wantsWork || optimiser; }
};

/// The flags that applied.
struct CompileCommand {
  /// The file that was compiled: for a header, a source file that includes it, if one is known.
  std::string file;
  std::string directory;
  std::vector<std::string> arguments;
  /// Where they came from: a database's path, `flags` or `defaults`.
  std::string origin;
  /// The flags that were left out.
  std::vector<std::string> dropped;
};

/// Which definition runs when the function is called by name.
enum class Linkage : std::uint8_t {
  /// This one, and only its own file can call it.
  Local,
  Strong,
  /// One of several that the language has all be alike.
  Inline,
  /// This one, unless the linker or the loader takes another.
  Replaceable,
  /// An inline definition of C: this one, or the external one, as the compiler likes.
  Alternative,
  /// It is a default, which is meant to be replaced.
  Weak,
};

/// What a compile for work says of a function besides.
struct CallLinks {
  Linkage linkage = Linkage::Local;
  /// False for the library's functions and the compiler's.
  bool isListed = true;
  /// By linkage names.
  std::vector<std::string> callees;
  /// The marks of its indirect calls.
  std::vector<std::string> sites;
};

/// A function with loops, or one instance of a template.
struct SourceFunction {
  /// For people. The linkage name, which is unique in the file, is `unit.function`.
  std::string name;
  Range range;
  /// Its name in the text.
  Range head;
  /// Lines in the unit's questions and answers count from `range.start.line`.
  IrUnitText unit;
  /// One of `included`, or empty for the requested file.
  std::string file;
  /// It comes from another includer, so the facts of this compile's module are not about it.
  bool isForeign = false;
  CallLinks links;
};

/// A function's names, whether or not it has loops.
struct FunctionName {
  std::string plain;
  /// The same, where it has no code.
  std::string linkage;
};

/// A comment with `scevd:` in it.
struct SourceComment {
  std::uint32_t line = 0;
  /// With its delimiters.
  std::string text;
  bool followsCode = false;
  /// The line of the code that follows, past other comments and `#pragma` lines.
  std::optional<std::uint32_t> codeLine;
  /// Whether that code is written as a loop. It may still not be compiled, as under `#if 0`.
  bool isAboveLoopKeyword = false;
};

/// What became of a comment's `assume`, of an expression that is at fault, or of an entry of
/// `scevd.toml`.
struct FactUse {
  /// As a function names its own.
  std::string file;
  std::uint32_t line = 0;
  bool isUsed = false;
  /// Why it says nothing; else empty.
  std::string fault;
};

/// A place at which a function may repeat something, though it has no loop there.
struct CallSite {
  enum class Kind : std::uint8_t { Call, Indirect, Assembly, Longjmp };

  Kind kind = Kind::Call;
  std::uint32_t line = 0;
  /// By linkage name, and for people. The second is also set for the library's function that holds
  /// assembly or a `longjmp`.
  std::string callee;
  std::string name;
  /// Whether the callee is private to its compile.
  bool isLocal = false;
};

struct CallingFunction {
  std::string linkageName;
  std::string name;
  /// As a SourceFunction names its own.
  std::string file;
  bool isLocal = false;
  /// The first of each kind and callee.
  std::vector<CallSite> sites;
};

struct CompiledSource {
  /// In text order. A lambda's range lies in its function's, and instances share theirs.
  std::vector<SourceFunction> functions;
  /// With ranges in the file's text, and no `uri`.
  std::vector<Problem> problems;
  /// The other files that decide the result, databases too, whether or not they exist.
  std::vector<std::string> dependencies;
  CompileCommand command;
  /// How many entries the database has for the file.
  std::uint32_t entries = 0;
  /// Unless only the file is covered: the project's files that it includes, sorted and named
  /// without links.
  std::vector<std::string> included;
  /// Those, and the ones whose `#include` a condition leaves out, each with the path that found it.
  std::map<std::string, std::string> foundAs;
  /// The dependencies that only such an `#include` names.
  std::vector<std::string> leftOut;
  /// The functions that the covered files define.
  std::vector<FunctionName> defined;
  /// Whether one of those with loops is a template.
  bool hasTemplates = false;
  /// For a header: more source files that may include it, and so make other instances.
  std::vector<std::string> otherIncluders;
  /// By file, as a function names its own.
  std::map<std::string, std::vector<SourceComment>> comments;
  /// Both only for an audit. The second has each function of the covered files that has code.
  std::vector<FactUse> factUses;
  std::vector<CallingFunction> calling;
  Optimised optimised;
};

/// Takes all the file's code as bitcode, for widen(), before the units are cut out. A file with
/// errors gives none, since its calls and stores are then not all seen.
using ModuleSink = std::function<void(std::string bitcode, bool hasLoops)>;

struct EarlyModule {
  std::string bitcode;
  bool hasLoops = false;
};

/// A hash of what each path held when a compile looked at it.
using Readings = std::map<std::string, std::uint64_t>;

/// What a compile gave. Its paths are spelt so that another checkout folder can use them.
struct KeptCompile {
  CompiledSource result;
  std::optional<EarlyModule> module;
};

/// Holds compiles from earlier runs. An identity is all that decides one, but for its readings.
class CompileMemory {
public:
  virtual ~CompileMemory() = default;

  virtual std::optional<KeptCompile>
  recall(std::string_view identity, const std::function<bool(const Readings &)> &areCurrent) = 0;
  virtual void keep(std::string_view identity, const Readings &readings,
                    const KeptCompile &compile) = 0;
};

/// Keeps the precompiled preambles of the latest files, so a file is best sent to the same process.
/// `memory` may be null.
CompiledSource compileSource(const SourceRequest &request, const ModuleSink &sink,
                             CompileMemory *memory);

/// For a request that has `optimiser`. Throws BadQuestion.
CompiledSource optimiseSource(const SourceRequest &request);

/// A file that has an entry in a database.
struct ListedFile {
  std::string path;
  /// Whether its command has `-x c` or `-x c++`.
  bool isNamedSource = false;
};

/// Those of the request's database. Throws BadQuestion if that is broken.
std::vector<ListedFile> filesOfDatabase(const SourceRequest &request);

/// Loads a SourceFunction's unit.
std::unique_ptr<Unit> loadSourceUnit(IrUnitText source);

} // namespace scevd
