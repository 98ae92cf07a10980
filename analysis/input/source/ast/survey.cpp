#include "analysis/input/source/ast/survey.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/StringSet.h>

namespace scevd {
namespace {

using namespace clang;

/// `do { } while (0)` only makes a statement of a macro.
bool runsOnce(const DoStmt &loop, const ASTContext &context) {
  bool goesOn = true;
  return !loop.getCond()->isValueDependent() &&
         loop.getCond()->EvaluateAsBooleanCondition(goesOn, context) && !goesOn;
}

/// A loop's keyword with what follows it in parentheses, and the first part that each trip runs.
struct Shape {
  SourceRange head;
  const Stmt *firstRepeated;
};

std::optional<Shape> shapeOf(const Stmt &statement, const ASTContext &context) {
  const auto first = [](std::initializer_list<const Stmt *> parts) {
    return *llvm::find_if(parts, [](const Stmt *part) { return part != nullptr; });
  };
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return Shape{{loop->getForLoc(), loop->getRParenLoc()},
                 first({loop->getConditionVariableDeclStmt(), loop->getCond(), loop->getInc(),
                        loop->getBody()})};
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement))
    return Shape{{loop->getForLoc(), loop->getRParenLoc()},
                 first({loop->getCond(), loop->getLoopVarStmt()})};
  if (const auto *loop = dyn_cast<WhileStmt>(&statement))
    return Shape{{loop->getWhileLoc(), loop->getRParenLoc()},
                 first({loop->getConditionVariableDeclStmt(), loop->getCond()})};
  if (const auto *loop = dyn_cast<DoStmt>(&statement); loop != nullptr && !runsOnce(*loop, context))
    return Shape{loop->getDoLoc(), loop->getBody()};
  return std::nullopt;
}

class Surveyor {
public:
  explicit Surveyor(FunctionDecl &function) : context_(function.getASTContext()) {
    result.function = &function;
    for (const ParmVarDecl *parameter : function.parameters())
      declare(*parameter);
    for (Stmt *&part : function.getBody()->children())
      visit(part);
    followJumps();
  }

  Survey result;

private:
  /// A statement with the loops around it.
  struct Spot {
    const Stmt *statement;
    std::vector<std::size_t> loops;
    /// How many loops and labels come before it.
    std::size_t after;
  };

  void declare(const VarDecl &variable) {
    scope_.push_back(&variable);
    result.variables[&variable].push_back(variable.getLocation());
    result.named.insert(&variable);
    for (const std::size_t loop : open_) {
      result.loops[loop].declared.insert(&variable);
      result.loops[loop].mentioned.insert(&variable);
    }
  }

  void note(const Expr &expression) {
    result.expressions.push_back(&expression);
    if (const auto *member = dyn_cast<MemberExpr>(&expression))
      result.named.insert(member->getMemberDecl());
    if (const auto *address = dyn_cast<AddrLabelExpr>(&expression))
      addressed_.push_back(address->getLabel());
    const auto *reference = dyn_cast<DeclRefExpr>(&expression);
    const auto *variable = reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    if (variable == nullptr)
      return;
    result.named.insert(variable);
    if (auto *local = result.variables.find(variable); local != result.variables.end()) {
      local->second.push_back(reference->getLocation());
      for (const std::size_t loop : open_)
        result.loops[loop].mentioned.insert(variable);
    }
  }

  /// A range-based loop's hidden variables are no names for the loops in it.
  [[nodiscard]] std::vector<const VarDecl *> visible(const WrittenLoop &loop) const {
    llvm::StringSet<> taken;
    std::vector<const VarDecl *> variables;
    for (const VarDecl *variable : llvm::reverse(scope_))
      if (variable->getIdentifier() != nullptr && taken.insert(variable->getName()).second &&
          (!variable->isImplicit() || loop.declared.contains(variable)))
        variables.push_back(variable);
    std::ranges::reverse(variables);
    return variables;
  }

  std::size_t add(Stmt *&slot, SourceRange range, SourceRange head) {
    result.loops.push_back({.statement = slot, .slot = &slot, .range = range, .head = head});
    if (!open_.empty())
      result.loops.back().parent = open_.back();
    return result.loops.size() - 1;
  }

  void visitLoop(Stmt *&slot, const Shape &shape) {
    const std::size_t index = add(slot, slot->getSourceRange(), shape.head);
    open_.push_back(index);
    for (Stmt *&part : slot->children()) {
      if (part == shape.firstRepeated)
        result.loops[index].scope = visible(result.loops[index]);
      visit(part);
    }
    open_.pop_back();
  }

  void noteJump(Stmt *&slot) {
    const Spot here{slot, open_, result.loops.size()};
    if (auto *label = dyn_cast<LabelStmt>(slot)) {
      WrittenLoop &added = result.loops[add(slot, label->getIdentLoc(), label->getIdentLoc())];
      added.scope = visible(added);
      added.mentioned.insert_range(added.scope);
      labels_.try_emplace(label->getDecl(), here);
    } else if (isa<SwitchCase>(slot) && !switches_.empty()) {
      enter(switches_.back(), here);
    } else if (isa<GotoStmt, IndirectGotoStmt, GCCAsmStmt>(slot)) {
      jumps_.push_back(here);
    } else if (isa<SwitchStmt>(slot)) {
      switches_.push_back(here);
    }
  }

  void visitParts(Stmt &statement) {
    auto *lambda = dyn_cast<LambdaExpr>(&statement);
    for (Stmt *&part : statement.children())
      if (lambda == nullptr || part != lambda->getBody())
        visit(part);
  }

  void visit(Stmt *&slot) {
    if (slot == nullptr)
      return;
    if (const auto *declaration = dyn_cast<DeclStmt>(slot))
      for (const Decl *declared : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declared))
          declare(*variable);
    const std::size_t outerScope = scope_.size();
    if (const auto *expression = dyn_cast<Expr>(slot))
      note(*expression);
    else
      noteJump(slot);
    if (const std::optional<Shape> shape = shapeOf(*slot, context_))
      visitLoop(slot, *shape);
    else
      visitParts(*slot);
    if (isa<SwitchStmt>(slot))
      switches_.pop_back();
    if (!isa<LabelStmt, SwitchCase>(slot))
      scope_.resize(outerScope);
  }

  void enter(const Spot &jump, const Spot &target) {
    for (const std::size_t loop : target.loops)
      if (!llvm::is_contained(jump.loops, loop) && result.loops[loop].jumpInto == nullptr)
        result.loops[loop].jumpInto =
            isa<SwitchCase>(target.statement) ? target.statement : jump.statement;
  }

  void follow(const Spot &jump, const LabelDecl *label) {
    const auto target = labels_.find(label);
    if (target == labels_.end())
      return;
    enter(jump, target->second);
    if (jump.after > target->second.after) {
      WrittenLoop &loop = result.loops[target->second.after];
      loop.jumpedBackTo = true;
      loop.range.setEnd(jump.statement->getEndLoc());
    }
  }

  void followJumps() {
    for (const Spot &jump : jumps_) {
      if (const auto *direct = dyn_cast<GotoStmt>(jump.statement))
        follow(jump, direct->getLabel());
      else if (const auto *assembly = dyn_cast<GCCAsmStmt>(jump.statement))
        for (const AddrLabelExpr *label : assembly->labels())
          follow(jump, label->getLabel());
      else
        for (const LabelDecl *label : addressed_)
          follow(jump, label);
    }
  }

  const ASTContext &context_;
  std::vector<const VarDecl *> scope_;
  std::vector<std::size_t> open_;
  std::vector<Spot> switches_;
  std::vector<Spot> jumps_;
  llvm::DenseMap<const LabelDecl *, Spot> labels_;
  std::vector<const LabelDecl *> addressed_;
};

} // namespace

bool Survey::mayLoop() const {
  return llvm::any_of(loops,
                      [](const WrittenLoop &loop) { return !loop.isLabel() || loop.jumpedBackTo; });
}

llvm::SmallVector<PresumedLoc, 2> debugPlacesOf(const Expr &expression,
                                                const SourceManager &sources) {
  llvm::SmallVector<PresumedLoc, 2> places;
  for (const auto place : {sources.getFileLoc(expression.getExprLoc()), expression.getExprLoc()})
    if (const PresumedLoc presumed = sources.getPresumedLoc(place); presumed.isValid())
      places.push_back(presumed);
  return places;
}

Survey survey(clang::FunctionDecl &function) { return Surveyor(function).result; }

} // namespace scevd
