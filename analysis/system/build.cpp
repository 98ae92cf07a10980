// From a slice to its places, variables and transitions.

#include "analysis/ir/working_copy.h"
#include "analysis/system/path.h"

namespace scevd {
namespace {

/// A test of fresh data that bears on nothing else only tells apart paths that do the same.
void dropIdleGuards(System::Transition &transition) {
  const std::vector<Expr> all = transition.guards;
  std::erase_if(transition.guards, [&](const Expr &guard) {
    if (guard.terms().size() != 1 || guard.terms().front().atom->symbol->id < System::firstLocal)
      return false;
    const auto uses = [&](const Expr &value) {
      return value.factorOf(*guard.terms().front().atom) != 0;
    };
    return llvm::none_of(llvm::make_second_range(transition.updates), uses) &&
           llvm::none_of(transition.nonZero, uses) && llvm::none_of(all, [&](const Expr &other) {
             return other.terms().size() > 1 && uses(other);
           });
  });
}

class Builder {
public:
  Builder(WorkingCopy &copy, const llvm::Loop &loop, const Scan *scan,
          KnownBackEdges knownBackEdges, Budget &budget)
      : copy_(copy), scan_(scan), slice_(loop, scan, copy.analyses()), budget_(budget) {
    if (scan != nullptr)
      end_ =
          add(nullptr, Sign::Unsigned,
              rangeOfValue(*scan->base, Sign::Unsigned, copy.function().getDataLayout()), nullptr);
    std::vector<const llvm::Loop *> loops;
    addInOrder(llvm::to_vector(llvm::reverse(copy.analyses().loops)), loops);
    system_.places.emplace_back();
    for (llvm::Value *value : slice_.values)
      if (!llvm::isa<llvm::Instruction>(value))
        system_.places.front().variables.push_back(variableFor(*value));
    for (const llvm::Loop *each : loops) {
      System::Place place{each};
      for (llvm::Value *value : slice_.liveAt(*each))
        place.variables.push_back(variableFor(*value));
      if (isScanning(each))
        place.variables.push_back(end_);
      // Only a loop that has ended: another may yet overflow, which its bound assumes it does not.
      if (!loop.getOutermostLoop()->contains(each) && each->isInnermost())
        if (const std::optional<Int> most = knownBackEdges(*each)) {
          place.variables.push_back(add(nullptr, Sign::Unsigned, {Int(0), *most}, each));
        }
      system_.places.push_back(std::move(place));
    }
  }

  std::optional<System> build() {
    for (std::size_t to = 1; to < system_.places.size(); ++to) {
      const llvm::Loop &loop = *system_.places[to].loop;
      if (loop.getLoopPreheader() == nullptr || loop.getLoopLatch() == nullptr ||
          !addTransitions(*loop.getLoopPreheader(), to) ||
          !addTransitions(*loop.getLoopLatch(), to))
        return std::nullopt;
    }
    return std::move(system_);
  }

private:
  [[nodiscard]] bool isScanning(const llvm::Loop *loop) const {
    return scan_ != nullptr && scan_->region.contains(loop);
  }

  void addInOrder(llvm::ArrayRef<llvm::Loop *> siblings,
                  std::vector<const llvm::Loop *> &into) const {
    for (const llvm::Loop *loop : siblings)
      if (slice_.loops.contains(loop)) {
        into.push_back(loop);
        addInOrder(loop->getSubLoops(), into);
      }
  }

  unsigned add(llvm::Value *value, Sign sign, const Interval &range, const llvm::Loop *owner) {
    const auto index = static_cast<unsigned>(system_.variables.size());
    system_.variables.push_back({value, sign, Expr(Symbol{index, {}, range}), owner});
    return index;
  }

  unsigned variableFor(llvm::Value &value) {
    const auto known = std::ranges::find(system_.variables, &value, &System::Variable::value);
    if (known != system_.variables.end())
      return known - system_.variables.begin();
    const llvm::LoopInfo &loops = copy_.analyses().loops;
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(&value);
    const bool isCounter = phi != nullptr && loops.isLoopHeader(phi->getParent());
    const Sign sign = signOf(value);
    return add(&value, sign, rangeOfValue(value, sign, copy_.function().getDataLayout()),
               isCounter ? loops.getLoopFor(phi->getParent()) : nullptr);
  }

  /// With less precision where there are too many paths. False if even that fails.
  bool addTransitions(llvm::BasicBlock &last, std::size_t to) {
    for (const Precision precision : {Precision::Tests, Precision::Values, Precision::Places})
      if (auto found = transitionsBy(last, to, precision); found && !budget_.isSpent()) {
        llvm::append_range(system_.transitions, *found);
        return true;
      }
    return false;
  }

  std::optional<std::vector<System::Transition>>
  transitionsBy(llvm::BasicBlock &last, std::size_t to, Precision precision) {
    constexpr std::size_t mostPaths = 96;
    constexpr std::size_t mostTransitions = 24;
    const SystemPath::Setting setting{system_, slice_, copy_, budget_, precision};
    std::vector<System::Transition> found;
    Choices choices;
    for (std::size_t paths = 0;
         paths < mostPaths && found.size() <= mostTransitions && budget_.spend(1); ++paths) {
      System::Transition next = follow(setting, choices, last, to);
      const auto isSame = [&](const System::Transition &other) {
        return other.from == next.from && other.guards == next.guards &&
               other.nonZero == next.nonZero && other.updates == next.updates;
      };
      const std::vector<Expr> guards = next.guards;
      dropIdleGuards(next);
      if (llvm::none_of(found, isSame) &&
          !Polyhedron(guards, Polyhedron::Types::All, budget_).isEmpty())
        found.push_back(std::move(next));
      if (!choices.advance())
        return found;
    }
    return std::nullopt;
  }

  System::Transition follow(const SystemPath::Setting &setting, Choices &choices,
                            llvm::BasicBlock &last, std::size_t to) {
    const System::Place &place = system_.places[to];
    SystemPath path(setting, choices, last, *place.loop->getHeader());
    System::Transition transition{path.source(), to, place.loop->contains(&last)};
    std::optional<Expr> tripsLeft;
    for (const unsigned index : place.variables) {
      const System::Variable &variable = system_.variables[index];
      llvm::Value *value = variable.value;
      if (variable.isEndOfScan()) {
        const bool starts = place.loop == scan_->region.loop && !transition.isBackEdge;
        transition.updates[index] = starts ? path.endOf(*scan_) : variable.symbol;
        continue;
      }
      if (value == nullptr) {
        transition.updates[index] = transition.isBackEdge ? variable.symbol + 1 : 0;
        tripsLeft = variable.symbol.range().hi - transition.updates[index];
        continue;
      }
      if (variable.owner == place.loop)
        value = llvm::cast<llvm::PHINode>(value)->getIncomingValueForBlock(&last);
      transition.updates[index] = path.read(*value, variable.sign);
    }
    // A path that leaves the region and enters it again has another end.
    if (isScanning(place.loop) && transition.updates.at(end_) == system_.variables[end_].symbol)
      for (const Expr &address : path.nonZeroBytesOf(*scan_))
        transition.nonZero.push_back(system_.variables[end_].symbol - address);
    transition.guards = path.takeGuards();
    if (tripsLeft && transition.isBackEdge)
      transition.guards.push_back(*tripsLeft);
    return transition;
  }

  WorkingCopy &copy_;
  const Scan *scan_;
  /// The variable for its end.
  unsigned end_ = 0;
  SystemSlice slice_;
  Budget &budget_;
  System system_;
};

} // namespace

std::optional<System> buildSystem(WorkingCopy &copy, const llvm::Loop &loop, const Scan *scan,
                                  KnownBackEdges knownBackEdges, Budget &budget) {
  return Builder(copy, loop, scan, knownBackEdges, budget).build();
}

} // namespace scevd
