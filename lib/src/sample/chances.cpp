#include "sample/chances.hpp"

#include <algorithm>
#include <utility>

#include "epitome/core/error.hpp"
#include "sharing/combine.hpp"

namespace epitome::detail {

Chances::Chances(UnitPass const& pass, std::span<std::size_t const> sizes, std::size_t strata,
                 double largest_measure, double slight, Team const& team)
    : largest_measure_(largest_measure),
      slight_(slight),
      factors_(sizes.size(), 0.5 / largest_measure) {
    // The expected size is concave in the factor, so after the first step the factor only rises.
    for (bool has_moved = true; std::exchange(has_moved, false);) {
        std::vector<std::size_t> certain(sizes.size());
        std::vector<ChanceSum> open(sizes.size());
        slight_sums_.assign(strata, {});
        pass([&](UnitLot const& lot) {
            double const chance = of(lot.measure, lot.stratum);
            std::size_t const i = sizes.size() == 1 ? 0 : lot.stratum;
            if (chance == 1) {
                certain[i] += lot.cost * lot.units;
            } else {
                open[i].add(chance, lot.cost * lot.units);
            }
            if (chance < slight) {
                slight_sums_[lot.stratum].add(chance, lot.units);
            }
        });
        add_up(team, certain);
        add_up(team, open);
        add_up(team, slight_sums_);
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            double const due = static_cast<double>(sizes[i]) - static_cast<double>(certain[i]);
            double const sum = open[i].value();
            if (due > 0 && std::abs(due - sum) > 1e-9 + 1e-15 * due) {
                factors_[i] *= due / sum;
                has_moved = true;
            }
            if (!std::isnormal(factors_[i]) || (due <= 0 && sum > 0)) {
                throw InputError("the sizes of " + mention("proportional-to") +
                                 " are too far apart for each row to have a chance");
            }
        }
    }
}

}  // namespace epitome::detail
