/// A shuffle in which even allocations are likelier: the design of `allocate`.
///
/// An allocation's chance falls exponentially with its imbalance, which is the summed square of
/// what the columns could explain of it (geometry/smoother.hpp). Metropolis' algorithm draws from
/// that law, by swaps within strata that start from a shuffle. This has three consequences.
///
/// - The weight of the imbalance grows with the number of possible allocations, and is 0 for the
///   fewest. So about the same share of all swaps is accepted at every size, and no rows move in
///   lockstep as they do in a search for the best.
/// - Given the other arms, two arms follow the same law on their own rows. So their comparison can
///   be drawn again without the others.
/// - The swaps are between equal slots, which are all treated alike. So each row's chances are the
///   parts' shares, exactly. Rows that do not fit into slots get their parts by lot.
///
/// Krieger, Azriel and Kapelner (2019) coined the name for a shuffle with a few greedy swaps. Time
/// and memory are linear in the rows.
#pragma once

#include "epitome/core/random.hpp"
#include "split/constraints/problem.hpp"
#include "split/methods/design/biased_coin.hpp"

namespace epitome::detail {

/// The design for a problem whose units are free rows, ready to be drawn many times.
class NearlyRandom {
public:
    /// Refers to the problem.
    explicit NearlyRandom(Problem const& problem);

    [[nodiscard]] Labels draw(std::uint64_t seed) const;

private:
    struct Seat {
        Row place = 0;  ///< In `order_`.
        Part slot = 0;
    };

    /// `ends` has the end of each stratum's seats.
    void swap_seats(std::span<Seat> seats, std::span<std::size_t const> ends, Random& random) const;

    Problem const& problem_;
    std::vector<Row> order_;  ///< By stratum, and then by contents.
    Matrix<float> features_;  ///< In that order, with a mean square length of 1.
    double freedom_ = 0;      ///< How many directions they have, in effect.
    Labels part_of_slot_;
    std::vector<std::size_t> slots_;  ///< Of each part.
};

/// Groups are drawn as units, in numbers that follow the shares. If they are many, a few then move
/// to meet the sizes.
[[nodiscard]] Split nearly_random_split(Problem const& problem);

}  // namespace epitome::detail
