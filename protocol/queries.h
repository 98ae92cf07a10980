#pragma once

// The params and results of the scev/* methods.

#include "analysis/source.h"
#include "protocol/answers_json.h"

namespace scevd {

struct TextDocumentIdentifier {
  std::string uri;
};

/// How far the analysis may look.
enum class Scope : std::uint8_t { Function, File, Program };

inline constexpr double minDeadlineSeconds = 0.001;
inline constexpr double maxDeadlineSeconds = 1e6;

/// How to compile C or C++. SourceRequest says what the first four mean.
struct CompileOptions {
  std::optional<std::vector<std::string>> flags;
  std::optional<std::string> directory;
  std::optional<std::string> database;
  std::vector<std::string> allowedCompilers;
  /// Seconds, in place of the daemon's own limit.
  std::optional<double> compileDeadline;
  /// The client answers `scev/readFiles` for what a compile lacks.
  bool lendsFiles = false;
  /// Other tools' annotations count as declared facts.
  bool foreignAnnotations = false;
};

/// The JSON of `llvm-cov export` or of `gcov --json-format`, for loops to have `measured`.
struct CoverageOptions {
  /// Its path.
  std::optional<std::string> coverage;
  /// In place of that, for a daemon that cannot read the client's files.
  std::optional<std::string> coverageText;
};

/// The params of all the queries. Each ignores what does not bear on it.
struct QueryParams {
  TextDocumentIdentifier textDocument;
  std::optional<std::string> function;
  std::optional<Position> position;
  Scope scope = Scope::Function;
  /// For `Scope::Program`: the URIs of its other files.
  std::vector<std::string> program;
  /// On the wire these, `iteration` and `operands` may be JSON integers.
  Bindings bindings;
  Limits limits;
  bool explain = false;
  /// For `scev/loops` and `scev/work`: those of the project's files that it includes, too.
  bool included = false;
  std::optional<std::string> name;
  std::optional<std::string> iteration;
  std::optional<std::uint32_t> budget;
  std::optional<std::string> target;
  std::optional<std::string> cpu;
  std::map<std::uint32_t, std::string> operands;
  /// The cost kind.
  std::optional<std::string> kind;
  /// Seconds for each function, in place of the daemon's own limit.
  std::optional<double> deadline;
  /// On the wire, the members of these two stand beside the others.
  CoverageOptions measuring;
  CompileOptions compile;
};

/// Throws JsonShapeError for a deadline that is out of range.
void checkDeadline(double seconds);

/// A loop in one instance of a template.
struct Instance {
  std::string id;
  std::string function;
  std::string displayName;
};

/// For each listed loop of a template with several instances, by its id: the instances that it
/// stands for, its own first.
using Instances = std::map<std::string, std::vector<Instance>>;

/// What every query's result carries.
struct QueryResult {
  /// Absent for a file on disk.
  std::optional<std::int64_t> version;
  Scope scope = Scope::Function;
  std::vector<Problem> problems;
  /// Absent for IR, and if the compiler crashed or was stopped.
  std::optional<CompileCommand> command;
  Instances instances;
  /// For costs and remarks: where the optimiser's pipeline may not be the build's.
  std::vector<std::string> notes;
};

struct LoopsResult : QueryResult {
  std::vector<Loop> loops;
};

struct ExitValuesResult : QueryResult {
  std::vector<ExitValue> exitValues;
};

struct ExpansionCostResult : QueryResult {
  std::vector<Expansion> expansions;
};

struct InstructionCostResult : QueryResult {
  std::vector<InstructionCost> instructions;
};

struct ValueResult : QueryResult {
  std::vector<ValueEvolution> values;
};

struct RemarksResult : QueryResult {
  std::vector<Remark> remarks;
};

struct WorkResult : QueryResult {
  std::vector<FunctionWork> functions;
};

/// The result of `scev/files`, whose params are CompileOptions.
struct DatabaseFiles {
  /// The URIs of the C and C++ files.
  std::vector<std::string> sources;
  std::vector<std::string> others;
};

/// The client's answer to `scev/readFiles` for one path. It has neither if there is no such file.
struct LentFile {
  std::optional<std::string> text;
  std::optional<std::string> error;
  /// With a text: its path without symbolic links.
  std::optional<std::string> real;
};

struct WorkerStats {
  std::int64_t pid = 0;
  std::uint64_t units = 0;
  /// Resident.
  std::uint64_t memoryBytes = 0;
};

/// The result of `scev/stats`.
struct Stats {
  /// Units found resident, built, and dropped for an edit.
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;
  std::uint64_t invalidations = 0;
  std::uint64_t units = 0;
  /// Functions that were optimised for an editor.
  std::uint64_t optimised = 0;
  std::uint64_t documents = 0;
  std::uint64_t connections = 0;
  std::int64_t pid = 0;
  std::uint64_t uptimeSeconds = 0;
  std::optional<std::string> socket;
  std::vector<WorkerStats> workers;
  /// Workers replaced, and units dropped for want of room.
  std::uint64_t restarts = 0;
  std::uint64_t evictions = 0;
  /// Resident in the daemon and its workers together.
  std::uint64_t memoryBytes = 0;
  std::uint64_t cacheBytes = 0;
  std::uint64_t cacheLimitBytes = 0;
  /// The folder of the cache on disk. Absent if there is none, and for a remote client.
  std::optional<std::string> diskCache;
  std::uint64_t diskCacheBytes = 0;
  std::uint64_t diskCacheLimitBytes = 0;
  /// Absent if the log goes to standard error.
  std::optional<std::string> logFile;
  /// The `HOST:PORT` of each TCP listener.
  std::vector<std::string> listening;
};

/// `serverInfo` in the result of `initialize`.
struct ServerInfo {
  std::string name;
  std::string version;
  std::string llvmVersion;
  /// The daemon's buildId() when it started.
  std::string build;
};

SCEVD_DECLARE_JSON(TextDocumentIdentifier);
SCEVD_DECLARE_JSON(Scope);
SCEVD_DECLARE_JSON(CompileOptions);
SCEVD_DECLARE_JSON(CompileCommand);
SCEVD_DECLARE_JSON(Instance);
SCEVD_DECLARE_JSON(QueryParams);
SCEVD_DECLARE_JSON(LoopsResult);
SCEVD_DECLARE_JSON(ExitValuesResult);
SCEVD_DECLARE_JSON(ExpansionCostResult);
SCEVD_DECLARE_JSON(InstructionCostResult);
SCEVD_DECLARE_JSON(ValueResult);
SCEVD_DECLARE_JSON(WorkResult);
SCEVD_DECLARE_JSON(RemarksResult);
SCEVD_DECLARE_JSON(CoverageOptions);
SCEVD_DECLARE_JSON(DatabaseFiles);
SCEVD_DECLARE_JSON(LentFile);
SCEVD_DECLARE_JSON(WorkerStats);
SCEVD_DECLARE_JSON(Stats);
SCEVD_DECLARE_JSON(ServerInfo);

} // namespace scevd
