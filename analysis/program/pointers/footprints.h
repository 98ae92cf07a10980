#pragma once

// Whether a call or a store may change what a load reads, by what the pointers point to.
//
// A call's footprint is the writes of all the bodies that it may lead to, through pointers too. A
// body that is given a null or a 0 counts without the branches that this rules out. Unknown code
// writes any region that is not private, so it spares only loads of those that are.

#include "analysis/program/memory/effects.h"
#include "analysis/program/pointers/points_to.h"

namespace scevd {

class Footprints {
public:
  Footprints(const World &world, const Effects &effects, bool trustsLibrary)
      : pointsTo(world, trustsLibrary), effects_(effects) {}

  /// What it takes for a writer to spare a load.
  struct Grounds {
    bool usesTypes = false;
    Trust trust = Trust::None;
  };

  /// The writer may be in any function. Types are used only if `mayUseTypes`.
  std::optional<Grounds> spares(llvm::Instruction &writer, const llvm::LoadInst &load,
                                bool mayUseTypes);

  const PointsTo pointsTo;

private:
  /// A function, and a bit for each argument that is 0.
  using Context = std::pair<llvm::Function *, std::uint64_t>;

  /// What some instructions do, short of what their callees do.
  struct Part {
    bool isOpaque = false;
    bool setsErrno = false;
    Trust trust = Trust::None;
    llvm::SmallVector<PointsTo::Write, 1> writes;
    llvm::SmallVector<Context, 1> callees;
  };

  /// All that a call of one context leads to. It has no parts if they are too many.
  struct Footprint {
    bool isOpaque = false;
    std::vector<const Part *> parts;
  };

  void add(llvm::Instruction &instruction, std::uint64_t zeros, Part &part) const;
  const Part &partOf(const Context &context);
  const Footprint &footprintOf(const Context &context);
  [[nodiscard]] bool mayOverlap(const PointsTo::Write &write, const llvm::LoadInst &load) const;
  bool spares(const Part &part, const llvm::Instruction &writer, const llvm::LoadInst &load,
              Grounds &grounds) const;

  const Effects &effects_;
  std::map<Context, Part> parts_;
  std::map<Context, Footprint> footprints_;
};

/// The analysis with and without trust in the library, each made when it is first needed.
class Pointers {
public:
  Pointers(const World &world, const Effects &effects) : world_(world), effects_(effects) {}

  Footprints &trusting();
  /// It knows no more than the other.
  Footprints &wary();

private:
  const World &world_;
  const Effects &effects_;
  std::optional<Footprints> trusting_;
  std::optional<Footprints> wary_;
};

} // namespace scevd
