#include "protocol/answers_json.h"

#include "protocol/json_fields.h"

namespace scevd {

SCEVD_DEFINE_JSON(Position, line, character)
SCEVD_DEFINE_JSON(Range, start, end)

SCEVD_DEFINE_JSON(Variable, name, bits, isSigned, range, sourceName)
SCEVD_DEFINE_JSON(Formula, text, constant, variables)
SCEVD_DEFINE_JSON(Assumption, code, text, range, condition, appliesTo)
SCEVD_DEFINE_JSON(Reason, code, text, range)

SCEVD_DEFINE_JSON_ENUM(CountKind, "unknown", "exact", "bounded", "endless")
SCEVD_DEFINE_JSON(TripCount, kind, exact, max, constantMax, multiple, assumptions, reasons)
SCEVD_DEFINE_JSON(Total, exact, max, assumptions)
SCEVD_DEFINE_JSON(ExitCount, block, range, exact, max, assumptions)
SCEVD_DEFINE_JSON(LlvmExit, block, exitCount, constantMaxExitCount, symbolicMaxExitCount,
                  predicatedExitCount, predicates)
SCEVD_DEFINE_JSON(LlvmCounts, header, backedgeTakenCount, constantMaxBackedgeTakenCount,
                  symbolicMaxBackedgeTakenCount, predicatedBackedgeTakenCount, predicates,
                  tripMultiple, exits, truncated)
SCEVD_DEFINE_JSON(SourceLocation, file, line, column)
SCEVD_DEFINE_JSON(Loop, id, function, displayName, parent, depth, uri, range, head, backEdges,
                  spans, source, tripCount, total, exits, llvm, beyondLlvm)

SCEVD_DEFINE_JSON(ExitValue, loop, name, range, value, usedAfterLoop, assumptions, reasons, llvm)
SCEVD_DEFINE_JSON_ENUM(EvolutionKind, "unknown", "invariant", "linear", "polynomial")
SCEVD_DEFINE_JSON(ValueBounds, min, max)
SCEVD_DEFINE_JSON(ValueEvolution, function, name, type, range, loop, kind, start, step, strideBytes,
                  noWrap, bounds, atIteration, exitValue, assumptions, reasons, llvm, truncated)

SCEVD_DEFINE_JSON(Expansion, loop, subject, name, transform, expression, truncated, insertionBlock,
                  range, cost, budget, highCost, safe, target, cpu)
SCEVD_DEFINE_JSON(InstructionCost, function, name, instruction, range, costs, target, cpu)

SCEVD_DEFINE_JSON(Problem, uri, function, code, text, range)
SCEVD_DEFINE_JSON(Answer, loops, exitValues, expansions, instructions, values, problems)

SCEVD_DEFINE_JSON_ENUM(QuestionKind, "loops", "exit-values", "expansion-cost", "instruction-cost",
                       "value")
SCEVD_DEFINE_JSON(Question, kind, bindings, limits, name, position, iteration, budget, target, cpu,
                  operands, costKind)

} // namespace scevd
