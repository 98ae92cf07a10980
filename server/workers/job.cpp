#include "server/workers/job.h"

#include "protocol/framing.h"

#define CEREAL_SERIALIZE_FUNCTION_NAME members
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <nlohmann/detail/macro_scope.hpp>

#include <sstream>

namespace scevd {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MEMBER(member) archive(value.member);
#define STRUCT(Type, ...)                                                                          \
  template <class Archive> void members(Archive &archive, Type &value) {                           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MEMBER, __VA_ARGS__))                                 \
  }
#define ENUM(...)
// NOLINTEND(bugprone-macro-parentheses)
#include "protocol/model_fields.def"

STRUCT(IrUnitText, text, function, line, notes)
STRUCT(SourceRequest, path, texts, flags, directory, database, allowedCompilers, readable,
       includePaths, coverage, isAudited, entry, includer, foreignAnnotations, mayRecur, wantsWork,
       wantsModule, optimiser)
STRUCT(CompileCommand, file, directory, arguments, origin, dropped)
STRUCT(CallLinks, linkage, isListed, callees, sites)
STRUCT(SourceFunction, name, range, head, unit, file, isForeign, links)
STRUCT(WorkCallee, id, summary, isInCycle, assumption)
STRUCT(WorkTask, id, displayName, file, question, ignoresRanges, callees, targets, cycle, failure)
STRUCT(WorkReply, summary, report, readsMemory, problems)
STRUCT(CycleMember, draft, bindings)
STRUCT(FunctionName, plain, linkage)
STRUCT(SourceComment, line, text, followsCode, codeLine, isAboveLoopKeyword)
STRUCT(FactUse, file, line, isUsed, fault)
STRUCT(CallSite, kind, line, callee, name, isLocal)
STRUCT(CallingFunction, linkageName, name, file, isLocal, sites)
STRUCT(OptimisedLoop, remark, expansions, isOfJumps)
STRUCT(OptimisedFunction, linkageName, key, line, loops)
STRUCT(Optimised, functions, notes)
STRUCT(CompiledSource, functions, problems, dependencies, command, entries, included, foundAs,
       leftOut, defined, hasTemplates, otherIncluders, comments, factUses, calling, optimised)
STRUCT(KeptCompile, result, module)
STRUCT(ListedFile, path, isNamedSource)
STRUCT(WholeModule, bytes, fromSource)
STRUCT(Job, kind, unit, question, source, bitcode, compile, modules, wholeProgram, key, value, task,
       cycle)
STRUCT(EarlyModule, bitcode, hasLoops)
STRUCT(JobReply, status, answer, compiled, facts, listed, work, text, module, earlyFacts)

namespace {

template <class Message> std::string pack(const Message &message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(message);
  return encodeFrame(bytes.view());
}

template <class Value> std::string packBare(const Value &value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

/// Reads in place, since a message may hold a whole module.
struct ViewBuffer final : std::streambuf {
  explicit ViewBuffer(std::string_view text) {
    char *start = const_cast<char *>(text.data());
    setg(start, start, start + text.size());
  }
};

template <class Message> Message unpack(std::string_view text) {
  ViewBuffer buffer(text);
  std::istream bytes(&buffer);
  Message message;
  cereal::BinaryInputArchive{bytes}(message);
  return message;
}

} // namespace

std::string encodeJob(const Job &job) { return pack(job); }
Job decodeJob(std::string_view message) { return unpack<Job>(message); }
std::string encodeReply(const JobReply &reply) { return pack(reply); }
JobReply decodeReply(std::string_view message) { return unpack<JobReply>(message); }

std::string encodeReadings(const Readings &readings) { return packBare(readings); }
Readings decodeReadings(std::string_view bytes) { return unpack<Readings>(bytes); }
std::string encodeKept(const KeptCompile &compile) { return packBare(compile); }
KeptCompile decodeKept(std::string_view bytes) { return unpack<KeptCompile>(bytes); }

} // namespace scevd
