#include "analysis/input/source/lowering/code_options.h"

namespace scevd {

clang::CodeGenOptions codeOptionsFor(const clang::CodeGenOptions &project) {
  clang::CodeGenOptions options;
  options.OptimizationLevel = 1;
  options.setInlining(clang::CodeGenOptions::NormalInlining);
  options.DisableLifetimeMarkers = true;
  options.EmitDeclMetadata = true;
  options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  options.DebugColumnInfo = true;
  options.DwarfVersion = 5;
  options.DebugCompilationDir = "/";
  options.EnableNoundefAttrs = true;

  options.RelaxedAliasing = project.RelaxedAliasing;
  options.StructPathTBAA = project.StructPathTBAA;
  options.PointerTBAA = project.PointerTBAA;
  options.NullPointerIsValid = project.NullPointerIsValid;
  options.SimplifyLibCalls = project.SimplifyLibCalls;
  options.NoCommon = project.NoCommon;
  options.StrictReturn = project.StrictReturn;
  options.StrictFloatCastOverflow = project.StrictFloatCastOverflow;
  options.AssumeSaneOperatorNew = project.AssumeSaneOperatorNew;
  options.MergeAllConstants = project.MergeAllConstants;
  options.setFiniteLoops(project.getFiniteLoops());
  options.FloatABI = project.FloatABI;
  options.RelocationModel = project.RelocationModel;
  options.setExceptionHandling(project.getExceptionHandling());
  return options;
}

} // namespace scevd
