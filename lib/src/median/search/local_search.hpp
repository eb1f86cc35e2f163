#pragma once

#include <vector>

#include "core/budget.hpp"
#include "epitome/core/random.hpp"
#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// The moves of the default Evolutionary variant under one distance. Several threads use it at
/// once. Where every input is a permutation, each move keeps a permutation one.
class LocalSearch {
public:
    virtual ~LocalSearch() = default;

    /// Lowers the SOD by small moves until hardly any helps or the budget is spent.
    virtual void descend(Correspondence& member, Random& random, Budget& budget) const = 0;

    /// Changes a small share of the member at random.
    virtual void mutate(Correspondence& member, Random& random) const = 0;

    /// Takes over those parts of `donor` that lower the member's SOD, as far as they are cheap to
    /// find. The result lies between the two.
    virtual void absorb(Correspondence& /*member*/, CorrespondenceView /*donor*/) const {}

    /// Roughly the operations of one pass over all moves, from which the search takes its effort.
    [[nodiscard]] virtual double pass_cost() const = 0;

    /// Whether descents often end far from the optimum, so that a search should try for longer.
    [[nodiscard]] virtual bool has_deep_traps() const { return false; }
};

class Objective;

/// Gives `source` the image `target`, which may be `unmatched`. Whoever had that target gets the
/// source's old image. `owners` is the inverse of `images`, and stays so.
void exchange_image(Correspondence& images, Correspondence& owners, Element source, Element target);

/// Gives a few random sources other images, most often those that they have in a random input.
void move_at_random(Correspondence& member, Objective const& objective, Random& random);

}  // namespace epitome::detail
