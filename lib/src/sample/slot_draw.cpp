#include "sample/slot_draw.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "sample/pivotal.hpp"

namespace epitome::detail {
namespace {

/// The rounding to whole copies adds variance that no filling of the slots takes away. This is the
/// number of slots at which it is least, with a small charge for the time that each slot takes.
std::size_t slots_for(std::span<double const> chances, double size) {
    constexpr double charge_per_slot = 0.0005;
    constexpr double small_sample = 2000;
    // The swap kernel is much slower beyond 16 parts.
    std::size_t const most_slots = size <= small_sample ? 20 : 16;
    double const most_copies = std::max(2 * static_cast<double>(chances.size()), 20 * small_sample);
    std::size_t best = 1;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t slots = 2; slots <= most_slots && size >= 0.999; ++slots) {
        auto const count = static_cast<double>(slots);
        double variance = 0;
        for (double const chance : chances) {
            double const fraction = count * chance - static_cast<int>(count * chance);
            variance += fraction * (1 - fraction) / (count * count);
        }
        double const cost = variance / size + charge_per_slot * count;
        if (cost < least && count * size <= most_copies) {
            least = cost;
            best = slots;
        }
    }
    return best;
}

/// Copies of points, and their slots. Those of one point follow each other.
struct Copies {
    std::vector<Row> rows = {};
    std::vector<std::int32_t> strata = {};
    Labels slots = {};

    /// How many copies of the same point as this one the slot holds.
    [[nodiscard]] std::size_t held(std::size_t copy, Part slot) const {
        std::size_t first = copy;
        while (first > 0 && rows[first - 1] == rows[copy]) {
            --first;
        }
        std::size_t count = 0;
        for (auto i = first; i < rows.size() && rows[i] == rows[copy]; ++i) {
            count += slots[i] == slot ? 1 : 0;
        }
        return count;
    }

    /// The nearest copy in the list with which a swap spreads the points over more slots. One
    /// exists if each slot has its share of each stratum.
    [[nodiscard]] std::size_t partner_of(std::size_t copy) const {
        for (std::size_t step = 1; step < 2 * rows.size(); ++step) {
            std::size_t const other = step % 2 == 0 ? copy + step / 2 : copy - (step + 1) / 2;
            if (other < rows.size() && (strata.empty() || strata[other] == strata[copy]) &&
                held(copy, slots[other]) == 0 &&
                held(other, slots[other]) > held(other, slots[copy])) {
                return other;
            }
        }
        throw InputError("the method gave parts of the wrong sizes, so it cannot draw a sample");
    }

    void part_equal_ones() {
        for (bool swapped = true; std::exchange(swapped, false);) {
            for (std::size_t copy = 0; copy < rows.size(); ++copy) {
                if (held(copy, slots[copy]) > 1) {
                    std::swap(slots[copy], slots[partner_of(copy)]);
                    swapped = true;
                }
            }
        }
    }
};

/// For chances that are below 1, and at most a half in the mean.
std::vector<Row> draw_small_share(Points points, std::vector<double> amounts,
                                  SplitOptions const& options) {
    Random random(derive_key(options.seed, "sample"));
    std::size_t const slots =
        slots_for(amounts, std::accumulate(amounts.begin(), amounts.end(), 0.0));
    std::ranges::transform(amounts, amounts.begin(), [&](double p) { return p * slots; });
    Copies copies;
    for (Row const row : round_nearby(points, options.strata, random, amounts)) {
        copies.rows.insert(copies.rows.end(), static_cast<std::size_t>(amounts[row]), row);
        if (!options.strata.empty()) {
            copies.strata.resize(copies.rows.size(), options.strata[row]);
        }
    }
    if (slots == 1) {
        return copies.rows;
    }
    if (copies.rows.size() <= slots) {
        copies.slots.resize(copies.rows.size());
        std::iota(copies.slots.begin(), copies.slots.end(), 0);
    } else {
        auto filling = options;
        filling.shares.assign(slots, 1);
        filling.frees_copies = true;
        filling.strata = copies.strata;
        copies.slots = split(gather(points, copies.rows), filling).labels;
        copies.part_equal_ones();
    }
    auto const slot = static_cast<Part>(random.below(slots));
    std::vector<Row> drawn;
    for (std::size_t copy = 0; copy < copies.rows.size(); ++copy) {
        if (copies.slots[copy] == slot) {
            drawn.push_back(copies.rows[copy]);
        }
    }
    return drawn;
}

}  // namespace

std::vector<Row> draw_by_slots(Points points, std::span<double const> chances,
                               SplitOptions const& options) {
    double excess = 0;
    for (double const chance : chances) {
        excess += chance > 0 && chance < 1 ? chance - 0.5 : 0;
    }
    // Where most points are taken, it is the others that are drawn.
    bool const draws_others = excess > 0;
    std::vector<double> open(chances.size());
    std::vector<bool> is_taken(chances.size());
    for (std::size_t i = 0; i < chances.size(); ++i) {
        bool const is_open = chances[i] > 0 && chances[i] < 1;
        open[i] = !is_open ? 0 : draws_others ? 1 - chances[i] : chances[i];
        is_taken[i] = is_open ? draws_others : chances[i] > 0;
    }
    for (Row const row : draw_small_share(points, std::move(open), options)) {
        is_taken[row] = !draws_others;
    }
    std::vector<Row> taken;
    for (Row row = 0; row < is_taken.size(); ++row) {
        if (is_taken[row]) {
            taken.push_back(row);
        }
    }
    return taken;
}

void condition_on_size(std::span<double> chances, std::size_t size) {
    constexpr double dust = 1e-9;
    double const sum = std::accumulate(chances.begin(), chances.end(), 0.0);
    double const up = sum - std::floor(sum);
    if (up < dust || up > 1 - dust) {
        return;
    }
    // A chance moves by the same step, times 1 - up or -up, so it keeps its mean. No step is longer
    // than keeps it between 0 and 1, and these longest steps add up to 1 or more.
    auto const room = [&](double p) { return std::min(p / up, (1 - p) / (1 - up)); };
    double rooms = 0;
    for (double const chance : chances) {
        rooms += room(chance);
    }
    for (double& chance : chances) {
        chance += (static_cast<double>(size) - sum) * room(chance) / rooms;
    }
}

}  // namespace epitome::detail
