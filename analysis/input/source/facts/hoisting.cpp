#include "analysis/input/source/facts/hoisting.h"

#include "analysis/ir/declared.h"
#include "analysis/library/cells.h"
#include "analysis/program/world.h"

#include <clang/Basic/Builtins.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace scevd {
namespace {

using namespace clang;

/// Null unless it is an injected one.
CallExpr *annotationIn(Stmt *code) {
  auto *guard = dyn_cast_or_null<IfStmt>(code);
  auto *then = guard != nullptr ? dyn_cast<clang::Expr>(guard->getThen()) : nullptr;
  auto *call = then != nullptr ? dyn_cast<CallExpr>(then->IgnoreImplicit()) : nullptr;
  const auto *text = call != nullptr && call->getNumArgs() == 2
                         ? dyn_cast<StringLiteral>(call->getArg(1)->IgnoreImplicit())
                         : nullptr;
  return text != nullptr && text->isOrdinary() && text->getString().starts_with(annotationPrefix) &&
                 call->getBuiltinCallee() == Builtin::BI__builtin_annotation
             ? call
             : nullptr;
}

bool onlyReads(const Stmt *code) {
  if (code == nullptr || isa<UnaryExprOrTypeTraitExpr>(code))
    return true;
  const auto *binary = dyn_cast<BinaryOperator>(code);
  const auto *unary = dyn_cast<UnaryOperator>(code);
  if ((binary != nullptr && binary->isAssignmentOp()) ||
      (unary != nullptr && unary->isIncrementDecrementOp()) ||
      isa<StmtExpr, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, AtomicExpr, VAArgExpr,
          CoroutineSuspendExpr>(code))
    return false;
  if (const auto *call = dyn_cast<CallExpr>(code)) {
    const FunctionDecl *callee = call->getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (callee == nullptr ||
        !(callee->hasAttr<PureAttr>() || callee->hasAttr<ConstAttr>() ||
          callee->getBuiltinID() == Builtin::BIstrlen ||
          (method != nullptr && method->isInstance() ? method->isConst() : callee->isConstexpr())))
      return false;
  }
  return llvm::all_of(code->children(), onlyReads);
}

/// The annotation's text also comes to say what the IR cannot: `scevd.3 signed 0`.
void hoist(FactBook &book, Stmt *&slot, CallExpr &call, ASTContext &context) {
  auto &guard = *cast<IfStmt>(slot);
  auto &text = *cast<StringLiteral>(call.getArg(1)->IgnoreImplicit());
  std::size_t index = 0;
  if (text.getString().drop_front(annotationPrefix.size()).getAsInteger(10, index) ||
      index >= book.injections.size())
    return;
  const clang::Expr &value = *call.getArg(0);
  llvm::SmallVector<Stmt *, 2> parts;
  if (onlyReads(&value))
    parts.push_back(guard.getThen());
  else
    book.injections[index].error = "it may change something";
  if (guard.getElse() != nullptr)
    parts.push_back(guard.getElse());
  const auto *address = dyn_cast<UnaryOperator>(value.IgnoreParenCasts());
  const QualType object = address != nullptr && address->getOpcode() == UO_AddrOf
                              ? address->getSubExpr()->getType()
                              : QualType();
  const std::int64_t bytes =
      object.isNull() || object->isIncompleteType() || !object->isConstantSizeType()
          ? 0
          : context.getTypeSizeInChars(object).getQuantity();
  const std::string said = text.getString().str() +
                           (value.getType()->isSignedIntegerType() ? " signed " : " unsigned ") +
                           std::to_string(bytes);
  auto *copy = CallExpr::Create(
      context, call.getCallee(),
      {call.getArg(0),
       StringLiteral::Create(context, said, StringLiteralKind::Ordinary, false,
                             context.getStringLiteralArrayType(context.CharTy, said.size()),
                             text.getBeginLoc())},
      call.getType(), VK_PRValue, call.getRParenLoc(), {});
  if (auto *cleanups = parts.empty() ? nullptr : dyn_cast<ExprWithCleanups>(parts[0]);
      cleanups != nullptr && parts[0] == guard.getThen())
    cleanups->setSubExpr(copy);
  else if (!parts.empty() && parts[0] == guard.getThen())
    parts[0] = copy;
  slot = CompoundStmt::Create(context, parts, {}, guard.getBeginLoc(), guard.getEndLoc());
}

void hoistIn(FactBook &book, Stmt &code, ASTContext &context) {
  for (Stmt *&part : code.children()) {
    if (CallExpr *call = annotationIn(part))
      hoist(book, part, *call, context);
    if (part != nullptr)
      hoistIn(book, *part, context);
  }
}

void mark(llvm::Instruction &before, llvm::Value &value, const FactMark &fact) {
  ModelBuilder builder(before);
  llvm::CallInst &marker = *builder.marker("scevd.fact", *builder.getVoidTy(), &value);
  if (value.getType()->isPointerTy())
    marker.addParamAttr(
        0, llvm::Attribute::getWithCaptureInfo(marker.getContext(), llvm::CaptureInfo::none()));
  setFactMark(marker, fact);
}

void markAnnotation(const FactBook &book, llvm::CallBase &call) {
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(call.getArgOperand(1), text) ||
      !text.consume_front(annotationPrefix))
    return;
  llvm::SmallVector<llvm::StringRef, 3> words;
  text.split(words, ' ');
  if (words.size() != 3)
    return;
  const FactMark fact{book.entryOf(std::stoul(words[0].str())).fact, words[0].str(),
                      words[1] == "signed", std::stoull(words[2].str())};
  llvm::Value *value = call.getArgOperand(0);
  auto *address = fact.bytes > 0 ? llvm::dyn_cast<llvm::PtrToIntOperator>(value) : nullptr;
  // Its address must not keep a plain local in memory.
  const auto *local =
      address != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(address->getPointerOperand()) : nullptr;
  const bool isPlain = local != nullptr && local->getAllocatedType()->isIntOrPtrTy() &&
                       llvm::all_of(local->users(), [&](const llvm::User *user) {
                         return user == address ||
                                llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user) ||
                                llvm::getLoadStorePointerOperand(user) == local;
                       });
  if (!isPlain)
    mark(call, address != nullptr ? *address->getPointerOperand() : *value, fact);
  call.eraseFromParent();
  if (auto *cast = llvm::dyn_cast<llvm::PtrToIntInst>(value); cast != nullptr && cast->use_empty())
    cast->eraseFromParent();
}

} // namespace

void hoistFacts(FactBook &book, const FunctionDecl &function) {
  if (!function.isDependentContext())
    hoistIn(book, *function.getBody(), function.getASTContext());
}

void markFacts(const FactBook &book, llvm::Module &module, bool foreign) {
  for (llvm::Function &function : module) {
    if (function.getIntrinsicID() == llvm::Intrinsic::annotation && !book.injections.empty())
      for (llvm::CallBase *call : directCallsOf(function))
        markAnnotation(book, *call);
    if (!foreign || !function.getName().contains("__CPROVER_assume") ||
        !function.getReturnType()->isVoidTy())
      continue;
    for (llvm::User *user : llvm::to_vector(function.users()))
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(user);
          call != nullptr && call->getCalledOperand() == &function && call->arg_size() == 1 &&
          call->getArgOperand(0)->getType()->isIntegerTy()) {
        mark(*call, *call->getArgOperand(0),
             {{FactKind::Assume, "__CPROVER_assume(…)", "", "annotation"}});
        call->eraseFromParent();
      }
  }
}

// An injection's index runs through the file, so it must not stay in a unit's text.
void tieFacts(llvm::ArrayRef<LocatedLoop> loops, llvm::Function &function) {
  constexpr unsigned widest = 64;
  std::multimap<std::string, llvm::CallBase *> marks;
  for (llvm::CallBase *call : factMarksIn(function)) {
    FactMark fact = factMarkOf(*call).value();
    marks.emplace(std::exchange(fact.loop, ""), call);
    setFactMark(*call, fact);
  }
  for (const auto [position, loop] : llvm::enumerate(loops)) {
    if (loop.notes.state != SourceLoop::State::Natural || loop.written->facts.empty())
      continue;
    const std::string name = std::to_string(position);
    nameLoop(*llvm::cast<llvm::BasicBlock>(loop.header), name);
    for (const auto &[fact, injection] : loop.written->facts) {
      if (llvm::APInt number; fact.constant &&
                              !llvm::StringRef(*fact.constant).getAsInteger(10, number) &&
                              number.getActiveBits() <= widest)
        mark(*function.getEntryBlock().getTerminator(),
             *llvm::ConstantInt::get(function.getContext(), number.zextOrTrunc(widest)),
             {fact, name});
      for (const auto &[_, call] :
           llvm::make_range(marks.equal_range(injection ? std::to_string(*injection) : "none"))) {
        FactMark own = factMarkOf(*call).value();
        own.loop = name;
        setFactMark(*call, own);
      }
    }
  }
}

} // namespace scevd
