#include "protocol/queries.h"

#include "protocol/json_fields.h"

namespace scevd {
namespace {

/// QueryParams with its numbers already in decimal strings.
struct SpelledParams : QueryParams {};

SCEVD_DEFINE_JSON(SpelledParams, textDocument, function, position, scope, program, bindings, limits,
                  explain, included, name, iteration, budget, target, cpu, operands, kind, deadline)

void spellInteger(Json &value) {
  if (value.is_number_integer())
    value = value.dump();
}

} // namespace

SCEVD_DEFINE_JSON(CompileOptions, flags, directory, database, allowedCompilers, compileDeadline,
                  lendsFiles, foreignAnnotations)
SCEVD_DEFINE_JSON(CoverageOptions, coverage, coverageText)
SCEVD_DEFINE_JSON(CompileCommand, file, directory, arguments, origin, dropped)
SCEVD_DEFINE_JSON(Instance, id, function, displayName)

void to_json(Json &json, const QueryParams &value) {
  to_json(json, SpelledParams{value});
  json.update(value.compile);
  json.update(value.measuring);
}

void from_json(const Json &json, QueryParams &value) {
  fields::expect(json.is_object(), "an object", json);
  Json spelled = json;
  spellInteger(spelled["iteration"]);
  for (const char *member : {"bindings", "operands"})
    for (Json &element : spelled[member])
      spellInteger(element);
  value = spelled.get<SpelledParams>();
  json.get_to(value.compile);
  json.get_to(value.measuring);
  for (const std::optional<double> &deadline : {value.deadline, value.compile.compileDeadline})
    if (deadline)
      checkDeadline(*deadline);
}

SCEVD_DEFINE_JSON(TextDocumentIdentifier, uri)
SCEVD_DEFINE_JSON_ENUM(Scope, "function", "file", "program")

SCEVD_DEFINE_JSON(LoopsResult, version, scope, problems, command, instances, loops)
SCEVD_DEFINE_JSON(ExitValuesResult, version, scope, problems, command, instances, exitValues)
SCEVD_DEFINE_JSON(ExpansionCostResult, version, scope, problems, command, instances, notes,
                  expansions)
SCEVD_DEFINE_JSON(RemarksResult, version, scope, problems, command, instances, notes, remarks)
SCEVD_DEFINE_JSON(InstructionCostResult, version, scope, problems, command, instances, instructions)
SCEVD_DEFINE_JSON(ValueResult, version, scope, problems, command, instances, values)
SCEVD_DEFINE_JSON(WorkResult, version, scope, problems, command, instances, functions)

SCEVD_DEFINE_JSON(DatabaseFiles, sources, others)
SCEVD_DEFINE_JSON(LentFile, text, error, real)
SCEVD_DEFINE_JSON(WorkerStats, pid, units, memoryBytes)
SCEVD_DEFINE_JSON(Stats, hits, misses, invalidations, units, optimised, documents, connections, pid,
                  uptimeSeconds, socket, workers, restarts, evictions, memoryBytes, cacheBytes,
                  cacheLimitBytes, diskCache, diskCacheBytes, diskCacheLimitBytes, logFile,
                  listening)
SCEVD_DEFINE_JSON(ServerInfo, name, version, llvmVersion, build)

void checkDeadline(double seconds) {
  fields::expect(seconds >= minDeadlineSeconds && seconds <= maxDeadlineSeconds,
                 "a deadline from 0.001 to 1000000 seconds", seconds);
}

} // namespace scevd
