#include "split/methods/nearly_random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/parallel.hpp"
#include "core/vectorised.hpp"
#include "geometry/smoother.hpp"
#include "split/constraints/packing.hpp"
#include "split/constraints/random_rounding.hpp"
#include "split/constraints/sizes.hpp"
#include "split/constraints/slots.hpp"
#include "split/methods/design/group_table.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t feature_lanes = 16;

/// The fewest equal slots for each part that hold nearly all the rows.
std::vector<std::size_t> slots_for(std::span<double const> shares) {
    constexpr int most_for_smallest = 4;
    constexpr double nearly_all = 0.95;
    double const smallest = std::ranges::min(shares);
    std::vector<std::size_t> best;
    double most_held = 0;
    for (int pieces = 1; pieces <= most_for_smallest && most_held < nearly_all; ++pieces) {
        std::vector<std::size_t> slots;
        double slot_share = 1;
        for (double const share : shares) {
            slots.push_back(static_cast<std::size_t>(std::round(share / smallest * pieces)));
            slot_share = std::min(slot_share, share / static_cast<double>(slots.back()));
        }
        if (double const held =
                slot_share * static_cast<double>(std::reduce(slots.begin(), slots.end()));
            held > most_held) {
            most_held = held;
            best = std::move(slots);
        }
    }
    return best;
}

/// About log₂ of the ways to deal twice so many rows to two slots.
double bits_of_halving(double rows) {
    return 2 * rows - std::log2(std::numbers::pi * rows + 1) / 2;
}

/// Half the growth in the two sums' squared lengths if `in` takes the place of `out` in the first,
/// and `out` that of `in` in the second. The order of the additions is fixed.
float cost_of_swap(std::span<float const> out, std::span<float const> in,
                   std::span<float const> first, std::span<float const> second) {
    std::array<float, feature_lanes> costs{};
    for (std::size_t start = 0; start < out.size(); start += feature_lanes) {
        for (std::size_t lane = 0; lane < feature_lanes; ++lane) {
            float const change = in[start + lane] - out[start + lane];
            costs[lane] += change * (change + first[start + lane] - second[start + lane]);
        }
    }
    for (std::size_t lane = 0; lane < 4; ++lane) {
        costs[lane] += costs[lane + 4] + (costs[lane + 8] + costs[lane + 12]);
    }
    return costs[0] + costs[1] + (costs[2] + costs[3]);
}

/// Makes the swap by Metropolis's rule, and says if it did.
EPITOME_VECTORISED bool try_swap(std::span<float const> out, std::span<float const> in,
                                 std::span<float> first, std::span<float> second, double weight,
                                 Random& random) {
    if (double const cost = weight * cost_of_swap(out, in, first, second); cost > 0) {
        // Two bounds on the exponential settle nearly every case.
        double const luck = random.uniform();
        if (luck * (1 + cost * (1 + cost * (0.5 + cost / 6))) > 1 ||
            (luck >= 1 - cost * (1 - cost * (0.5 - cost / 6)) && luck >= std::exp(-cost))) {
            return false;
        }
    }
    for (std::size_t j = 0; j < out.size(); ++j) {
        float const change = in[j] - out[j];
        first[j] += change;
        second[j] -= change;
    }
    return true;
}

}  // namespace

NearlyRandom::NearlyRandom(Problem const& problem)
    : problem_(problem),
      order_(problem.units().shuffled(0, stage_of(problem.task().execution, 0, 0))),
      slots_(slots_for(problem.shares())) {
    // On a long table the analysis can fit every curve, so the design need not balance many.
    constexpr std::size_t long_table = 10'000;
    std::ranges::stable_sort(order_, {}, [&](Row row) { return problem.strata().of(row); });
    for (std::size_t part = 0; part < slots_.size(); ++part) {
        part_of_slot_.insert(part_of_slot_.end(), slots_[part], static_cast<Part>(part));
    }
    auto const smoother =
        smoother_of(gather(problem.task().points, order_),
                    {.landmarks = order_.size() <= long_table ? 64U : 8U, .most_columns = 128});
    std::size_t const width = smoother.rows() - 1;
    auto const varying = smoother.values().subspan(order_.size());
    freedom_ = inner(varying, varying);
    features_ = {order_.size(), (width + feature_lanes - 1) / feature_lanes * feature_lanes};
    double const scale = std::sqrt(static_cast<double>(order_.size()) / std::max(freedom_, 1e-9));
    for (std::size_t place = 0; place < order_.size(); ++place) {
        for (std::size_t j = 0; j < width; ++j) {
            features_(place, j) = static_cast<float>(scale * smoother(j + 1, place));
        }
    }
}

Labels NearlyRandom::draw(std::uint64_t seed) const {
    Random random(derive_key(seed, "nearly random"));
    auto const quotas = draw_quotas(problem_, order_, random);
    std::vector<Row> places(order_.size());
    std::iota(places.begin(), places.end(), 0);
    Labels labels(order_.size());
    std::vector<Seat> seats;
    std::vector<std::size_t> ends;
    auto next = places.begin();
    for (std::size_t stratum = 0; stratum < quotas.rows(); ++stratum) {
        random.shuffle(std::span(next, problem_.strata().size(stratum)));
        std::size_t each = order_.size();
        for (std::size_t part = 0; part < slots_.size(); ++part) {
            each = std::min(each, quotas(stratum, part) / slots_[part]);
        }
        std::size_t first_slot = 0;
        for (std::size_t part = 0; part < slots_.size(); first_slot += slots_[part++]) {
            // Equal parts are alike even with their odd rows, as those fall to them by lot.
            std::size_t const seated =
                problem_.has_equal_shares() ? quotas(stratum, part) : each * slots_[part];
            for (std::size_t i = 0; i < quotas(stratum, part); ++i, ++next) {
                labels[order_[*next]] = static_cast<Part>(part);
                if (i < seated) {
                    seats.push_back({*next, static_cast<Part>(first_slot + i % slots_[part])});
                }
            }
        }
        ends.push_back(seats.size());
    }
    swap_seats(seats, ends, random);
    for (auto const [place, slot] : seats) {
        labels[order_[place]] = part_of_slot_[slot];
    }
    exchange_equal_parts(problem_, random, labels);
    return labels;
}

void NearlyRandom::swap_seats(std::span<Seat> seats, std::span<std::size_t const> ends,
                              Random& random) const {
    constexpr double spared_bits = 7;  // A test at 5% needs 40 allocations.
    constexpr double most_gain = 50;   // in the variance of any direction
    constexpr std::size_t tries_for_each = 4;
    std::size_t const slots = part_of_slot_.size();
    auto const start_of = [&](std::size_t stratum) { return stratum == 0 ? 0 : ends[stratum - 1]; };
    double bits = 0;
    for (std::size_t stratum = 0; stratum < ends.size(); ++stratum) {
        bits += bits_of_halving(static_cast<double>(ends[stratum] - start_of(stratum)) /
                                static_cast<double>(slots));
    }
    bits -= spared_bits;
    // The first bound keeps swaps likely. The second keeps a few outliers from moving in lockstep.
    double const stiffness = std::min(2 * bits, std::min(bits / 12, most_gain) * freedom_);
    if (stiffness <= 0) {
        return;
    }
    double const weight =
        stiffness * static_cast<double>(slots) / static_cast<double>(seats.size());
    Matrix<float> sums(slots, features_.columns());
    for (auto const [place, slot] : seats) {
        std::ranges::transform(sums.row(slot), features_.row(place), sums.row(slot).begin(),
                               std::plus());
    }
    for (auto tries = tries_for_each * seats.size() * slots / (slots - 1); tries > 0; --tries) {
        Seat& one = seats[random.below(seats.size())];
        std::size_t const stratum = problem_.strata().of(order_[one.place]);
        Seat& other = seats[start_of(stratum) + random.below(ends[stratum] - start_of(stratum))];
        if (one.slot != other.slot &&
            try_swap(features_.row(one.place), features_.row(other.place), sums.row(one.slot),
                     sums.row(other.slot), weight, random)) {
            std::swap(one.slot, other.slot);
        }
    }
}

Split nearly_random_split(Problem const& problem) {
    // With fewer groups in a part, exact sizes would leave few allocations.
    constexpr std::size_t many_groups = 16;
    auto const& task = problem.task();
    if (problem.units().are_rows()) {
        return problem.conclude(NearlyRandom(problem).draw(task.seed));
    }
    GroupTable const groups(task, problem.options());
    auto const drawn = groups.of_rows(nearly_random_split({groups.task(), groups.options()}));
    auto labels = labels_of_units(problem.units(), drawn.labels);
    if (labels.size() >= many_groups * problem.parts()) {
        meet_missed_quotas(problem, labels);
        Random random(derive_key(task.seed, "parts"));
        exchange_equal_parts(problem, random, labels);
    }
    return problem.conclude(std::move(labels));
}

}  // namespace epitome::detail
