#include "analysis/input/source/ast/marks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace scevd {
namespace {

using namespace clang;

/// No identifier has a dot, so nothing else takes this name.
std::string nameOf(const WrittenLoop &loop, Mark mark) {
  return "mark." + std::to_string(loop.mark) + "." + std::to_string(static_cast<int>(mark));
}

LabelStmt *labelled(Stmt *statement, FunctionDecl &function, const WrittenLoop &loop, Mark mark) {
  ASTContext &context = function.getASTContext();
  const SourceLocation place = loop.head.getBegin();
  LabelDecl *label =
      LabelDecl::Create(context, &function, place, &context.Idents.get(nameOf(loop, mark)));
  label->setStmt(new (context) LabelStmt(place, label, statement));
  return label->getStmt();
}

/// The user's label will no longer stand on the loop itself, so `break name` gets the one that
/// does.
void redirectNamedJumps(Stmt *code, LabelStmt &entry) {
  if (code == nullptr)
    return;
  if (auto *jump = dyn_cast<LoopControlStmt>(code);
      jump != nullptr && jump->hasLabelTarget() &&
      jump->getNamedLoopOrSwitch() == entry.getSubStmt())
    jump->setLabelDecl(entry.getDecl());
  for (Stmt *part : code->children())
    redirectNamedJumps(part, entry);
}

void markAround(FunctionDecl &function, const WrittenLoop &loop) {
  ASTContext &context = function.getASTContext();
  const SourceLocation end = loop.range.getEnd();
  Stmt *after = labelled(new (context) NullStmt(end), function, loop, Mark::After);
  LabelStmt *entry = labelled(loop.statement, function, loop, Mark::Entry);
  if (context.getLangOpts().NamedLoops)
    redirectNamedJumps(loop.statement, *entry);
  *loop.slot = CompoundStmt::Create(context, {entry, labelled(after, function, loop, Mark::End)},
                                    {}, loop.range.getBegin(), end);
}

template <class... Loops> void markBody(FunctionDecl &function, const WrittenLoop &loop) {
  const auto mark = [&](auto *statement) {
    if (statement != nullptr)
      statement->setBody(labelled(statement->getBody(), function, loop, Mark::Body));
  };
  (mark(dyn_cast<Loops>(loop.statement)), ...);
}

} // namespace

void markLoops(llvm::MutableArrayRef<Survey> surveys) {
  llvm::DenseMap<const Stmt *, unsigned> marks;
  std::vector<std::pair<FunctionDecl *, const WrittenLoop *>> distinct;
  for (Survey &survey : surveys) {
    for (WrittenLoop &loop : survey.loops) {
      const auto [known, isNew] = marks.try_emplace(loop.statement, marks.size());
      loop.mark = known->second;
      if (isNew)
        distinct.emplace_back(survey.function, &loop);
      if (!loop.isLabel() && *loop.slot == loop.statement)
        markAround(*survey.function, loop);
    }
  }
  // Bodies come second, since one may be the slot of a loop.
  for (const auto &[function, loop] : distinct) {
    if (auto *label = dyn_cast<LabelStmt>(loop->statement))
      label->getDecl()->setDeclName(
          &function->getASTContext().Idents.get(nameOf(*loop, Mark::Body)));
    markBody<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(*function, *loop);
  }
}

llvm::BasicBlock *markedBlock(const llvm::Function &function, const WrittenLoop &loop, Mark mark) {
  return llvm::dyn_cast_or_null<llvm::BasicBlock>(
      function.getValueSymbolTable()->lookup(nameOf(loop, mark)));
}

llvm::Function *markedFunction(llvm::Module &module, const Survey &survey) {
  for (llvm::Function &function : module)
    for (const WrittenLoop &loop : survey.loops)
      if (markedBlock(function, loop, loop.isLabel() ? Mark::Body : Mark::Entry) != nullptr)
        return &function;
  return nullptr;
}

} // namespace scevd
