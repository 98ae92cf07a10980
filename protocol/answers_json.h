#pragma once

// The JSON of the analysis model.

#include "analysis/model/answer.h"
#include "analysis/model/question.h"
#include "analysis/model/work.h"
#include "protocol/json.h"

namespace scevd {

SCEVD_DECLARE_JSON(Code);
SCEVD_DECLARE_JSON(Position);
SCEVD_DECLARE_JSON(Range);
SCEVD_DECLARE_JSON(Variable);
SCEVD_DECLARE_JSON(Formula);
SCEVD_DECLARE_JSON(Assumption);
SCEVD_DECLARE_JSON(Reason);
SCEVD_DECLARE_JSON(CountKind);
SCEVD_DECLARE_JSON(ProofStep);
SCEVD_DECLARE_JSON(Doubt);
SCEVD_DECLARE_JSON(Likely);
SCEVD_DECLARE_JSON(TripCount);
SCEVD_DECLARE_JSON(TextEdit);
SCEVD_DECLARE_JSON(Remedy);
SCEVD_DECLARE_JSON(Total);
SCEVD_DECLARE_JSON(ExitCount);
SCEVD_DECLARE_JSON(LlvmExit);
SCEVD_DECLARE_JSON(LlvmCounts);
SCEVD_DECLARE_JSON(SourceLocation);
SCEVD_DECLARE_JSON(FactKind);
SCEVD_DECLARE_JSON(DeclaredFact);
SCEVD_DECLARE_JSON(LoopChecks);
SCEVD_DECLARE_JSON(Loop);
SCEVD_DECLARE_JSON(ExitValue);
SCEVD_DECLARE_JSON(EvolutionKind);
SCEVD_DECLARE_JSON(ValueBounds);
SCEVD_DECLARE_JSON(ValueEvolution);
SCEVD_DECLARE_JSON(Expansion);
SCEVD_DECLARE_JSON(InstructionCost);
SCEVD_DECLARE_JSON(LikelyWork);
SCEVD_DECLARE_JSON(Work);
SCEVD_DECLARE_JSON(PartKind);
SCEVD_DECLARE_JSON(WorkPart);
SCEVD_DECLARE_JSON(UnseenCall);
SCEVD_DECLARE_JSON(WorkWarning);
SCEVD_DECLARE_JSON(FunctionWork);
SCEVD_DECLARE_JSON(Problem);
SCEVD_DECLARE_JSON(Answer);
SCEVD_DECLARE_JSON(QuestionKind);
SCEVD_DECLARE_JSON(Question);

} // namespace scevd
