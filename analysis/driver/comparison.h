#pragma once

#include "analysis/model/loop.h"
#include "analysis/model/value.h"

namespace scevd {

/// Puts a narrower scope's answer in place of a wider one's that says less, and says whether it
/// did.
bool keepTheBetter(Loop &wider, const Loop &narrower);

/// Lists `whole-program` for each part of the answer that differs from the file's own.
void noteWholeProgram(Loop &inProgram, const Loop &inFile);

/// Lists `library` for all that the answer claims, unless it is listed.
void noteModels(Loop &loop);

/// Lists `private-volatile` for all that the answer claims, if there are such variables.
void notePrivateVolatiles(Loop &loop, const std::vector<std::string> &names);

/// Whether the first answer claims anything that the second does not.
bool addsTo(Loop loop, const Loop &plain);

/// Lists the assumptions for what was not found without them.
void noteTrust(Loop &trusting, const Loop &wary, const std::vector<Assumption> &assumptions);
void noteTrust(ExitValue &trusting, const ExitValue &wary,
               const std::vector<Assumption> &assumptions);
void noteTrust(ValueEvolution &trusting, const ValueEvolution &wary,
               const std::vector<Assumption> &assumptions);

} // namespace scevd
