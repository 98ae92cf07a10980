#include "analysis/input/source/ast/survey.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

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
  /// The part that `continue` leads to, if that is not the first.
  const Stmt *continued = nullptr;
  const Stmt *test = nullptr;
};

std::optional<Shape> shapeOf(const Stmt &statement, const ASTContext &context) {
  const auto first = [](std::initializer_list<const Stmt *> parts) {
    return *llvm::find_if(parts, [](const Stmt *part) { return part != nullptr; });
  };
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return Shape{{loop->getForLoc(), loop->getRParenLoc()},
                 first({loop->getConditionVariableDeclStmt(), loop->getCond(), loop->getInc(),
                        loop->getBody()}),
                 loop->getInc(),
                 loop->getCond()};
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement))
    return Shape{{loop->getForLoc(), loop->getRParenLoc()},
                 first({loop->getCond(), loop->getLoopVarStmt()})};
  if (const auto *loop = dyn_cast<WhileStmt>(&statement))
    return Shape{{loop->getWhileLoc(), loop->getRParenLoc()},
                 first({loop->getConditionVariableDeclStmt(), loop->getCond()}),
                 nullptr,
                 loop->getCond()};
  if (const auto *loop = dyn_cast<DoStmt>(&statement); loop != nullptr && !runsOnce(*loop, context))
    return Shape{loop->getDoLoc(), loop->getBody(), loop->getCond()};
  return std::nullopt;
}

/// A `longjmp` to it enters the body again, and passes no header.
const Stmt *setjmpIn(const Stmt *code) {
  if (code == nullptr)
    return nullptr;
  const auto *call = dyn_cast<CallExpr>(code);
  if (const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr)
    if (callee->hasAttr<ReturnsTwiceAttr>() || callee->getNameAsString().ends_with("setjmp"))
      return call;
  for (const Stmt *part : code->children())
    if (const Stmt *found = setjmpIn(part))
      return found;
  return nullptr;
}

class Surveyor {
public:
  explicit Surveyor(FunctionDecl &function) : context_(function.getASTContext()) {
    result.function = &function;
    for (const ParmVarDecl *parameter : function.parameters())
      declare(*parameter);
    for (const ParmVarDecl *parameter : function.parameters())
      visitSizesIn(parameter->getOriginalType());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *member : constructor->inits())
        visitExpression(member->getInit());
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

  /// Brings the names that a declaration makes into scope.
  void declareNames(const Decl &declaration) {
    const auto *named = dyn_cast<NamedDecl>(&declaration);
    const auto *tag = dyn_cast<TagDecl>(&declaration);
    const bool isCxx = context_.getLangOpts().CPlusPlus;
    if (named != nullptr && named->getIdentifier() != nullptr && (isCxx || tag == nullptr))
      scope_.push_back(named);
    if (const auto *decomposition = dyn_cast<DecompositionDecl>(&declaration))
      llvm::append_range(scope_, decomposition->bindings());
    if (const auto *used = dyn_cast<UsingEnumDecl>(&declaration))
      llvm::append_range(scope_, used->shadows());
    if (tag == nullptr)
      return;
    const auto *enumeration = dyn_cast<EnumDecl>(tag);
    const bool opens = enumeration != nullptr ? !enumeration->isScoped()
                                              : cast<RecordDecl>(tag)->isAnonymousStructOrUnion();
    // In C, an enumeration within a struct belongs to the scope around it.
    for (const Decl *member : tag->decls())
      if (isCxx ? opens : isa<TagDecl, EnumConstantDecl>(member))
        declareNames(*member);
  }

  void declare(const VarDecl &variable) {
    declareNames(variable);
    result.variables[&variable].push_back(variable.getLocation());
    result.named.insert(&variable);
    for (const std::size_t loop : open_) {
      result.loops[loop].declared.insert(&variable);
      result.loops[loop].mentioned.insert(&variable);
    }
  }

  void note(const Expr &expression) {
    result.expressions.push_back(&expression);
    justEnded_.reset();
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
  void noteScope(WrittenLoop &loop) const {
    for (const NamedDecl *name : llvm::reverse(scope_)) {
      const auto *variable = dyn_cast<VarDecl>(name);
      if (loop.locals.try_emplace(name->getName(), name).second && variable != nullptr &&
          (!variable->isImplicit() || loop.declared.contains(variable)))
        loop.scope.push_back(variable);
    }
    std::ranges::reverse(loop.scope);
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
        noteScope(result.loops[index]);
      const std::optional<std::size_t> outer =
          std::exchange(restarted_, part == shape.continued ? std::optional(index) : std::nullopt);
      visit(part);
      restarted_ = outer;
      if (part == shape.test || part == shape.continued)
        if (const Stmt *call = setjmpIn(part))
          result.loops[index].jumpInto = call;
    }
    open_.pop_back();
    justEnded_ = index;
  }

  void noteJump(Stmt *&slot) {
    const Spot here{slot, open_, result.loops.size()};
    if (!isa<LabelStmt, NullStmt>(slot))
      justEnded_.reset();
    if (justEnded_ && isa<LabelStmt>(slot))
      result.loops[*justEnded_].followedBy.push_back(result.loops.size());
    result.hasHandler |= isa<CXXCatchStmt>(slot);
    if (auto *label = dyn_cast<LabelStmt>(slot)) {
      WrittenLoop &added = result.loops[add(slot, label->getIdentLoc(), label->getIdentLoc())];
      noteScope(added);
      added.mentioned.insert_range(added.scope);
      labels_.try_emplace(label->getDecl(), here);
    } else if (isa<SwitchCase>(slot) && !switches_.empty()) {
      enter(switches_.back(), here);
    } else if (isa<GotoStmt, IndirectGotoStmt, GCCAsmStmt>(slot)) {
      jumps_.push_back(here);
    } else if (isa<SwitchStmt>(slot)) {
      switches_.push_back(here);
    } else if (isa<ContinueStmt>(slot) && restarted_) {
      result.loops[*restarted_].jumpInto = slot;
    }
  }

  /// Clang makes the code of these several times over, and a label can stand only once.
  [[nodiscard]] bool isCopied(const Stmt &statement) const {
    const auto *list = dyn_cast<InitListExpr>(&statement);
    return (list != nullptr && list->hadArrayRangeDesignator()) ||
           (isa<DeferStmt>(statement) && context_.getLangOpts().Exceptions);
  }

  void visitParts(Stmt &statement) {
    if (isCopied(statement))
      return;
    if (auto *outlined = dyn_cast<CapturedStmt>(&statement))
      return visitParts(*outlined->getCapturedStmt());
    auto *lambda = dyn_cast<LambdaExpr>(&statement);
    for (Stmt *&part : statement.children())
      if (lambda == nullptr || part != lambda->getBody())
        visit(part);
  }

  /// An expression is no loop, so it needs no slot of its own.
  void visitExpression(Stmt *expression) { visit(expression); }

  /// The sizes of arrays behind a pointer or in `typeof` are no children of any statement.
  void visitSizesIn(QualType type) {
    while (!type.isNull() && type->isVariablyModifiedType() && !isa<TypedefType>(type)) {
      if (const auto *array = dyn_cast<VariableArrayType>(type))
        visitExpression(array->getSizeExpr());
      if (const auto *deduced = dyn_cast<TypeOfExprType>(type))
        return visitExpression(deduced->getUnderlyingExpr());
      if (const QualType plainer = type.getSingleStepDesugaredType(context_); plainer != type)
        type = plainer;
      else if (const auto *array = dyn_cast<ArrayType>(type))
        type = array->getElementType();
      else if (const auto *function = dyn_cast<FunctionType>(type))
        type = function->getReturnType();
      else
        type = type->getPointeeType();
    }
  }

  void visitDeclaration(const Decl &declaration) {
    if (const auto *alias = dyn_cast<TypedefNameDecl>(&declaration))
      visitSizesIn(alias->getUnderlyingType());
    if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
      visitSizesIn(variable->getType());
      declare(*variable);
    } else {
      declareNames(declaration);
    }
  }

  void visitTypesIn(const Stmt &statement) {
    if (isa<ExplicitCastExpr, CompoundLiteralExpr, VAArgExpr>(statement))
      visitSizesIn(cast<Expr>(statement).getType());
    if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement);
        size != nullptr && size->isArgumentType())
      visitSizesIn(size->getArgumentType());
  }

  void visit(Stmt *&slot) {
    // An expression may be reached by its type as well, and a coroutine's operand by several ways.
    if (slot == nullptr || (isa<StmtExpr>(slot) && !statementExpressions_.insert(slot).second))
      return;
    visitTypesIn(*slot);
    if (const auto *declaration = dyn_cast<DeclStmt>(slot))
      for (const Decl *declared : declaration->decls())
        visitDeclaration(*declared);
    const std::size_t outerScope = scope_.size();
    if (const auto *handler = dyn_cast<CXXCatchStmt>(slot); handler && handler->getExceptionDecl())
      declareNames(*handler->getExceptionDecl());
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
      return;
    }
    for (const std::size_t loop : jump.loops)
      if (!llvm::is_contained(target->second.loops, loop))
        result.loops[loop].jumpsOutTo.push_back(target->second.after);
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
  std::vector<const NamedDecl *> scope_;
  llvm::SmallPtrSet<const Stmt *, 8> statementExpressions_;
  /// The loop whose step or test a `continue` here would start again.
  std::optional<std::size_t> restarted_;
  /// The loop that no statement has followed yet.
  std::optional<std::size_t> justEnded_;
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
