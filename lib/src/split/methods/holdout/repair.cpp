#include "split/methods/holdout/repair.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "epitome/core/random.hpp"
#include "geometry/cholesky.hpp"
#include "geometry/distances.hpp"
#include "geometry/padded_matrix.hpp"
#include "sharing/meeting.hpp"

namespace epitome::detail {
namespace {

/// The share of its variance under a shuffle that the worst part keeps, from the rows that do not
/// fit into the slots.
double variance_left(std::span<std::size_t const> sizes, std::span<std::size_t const> slots) {
    auto const rows = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    auto const all = static_cast<double>(std::reduce(slots.begin(), slots.end()));
    double each = rows;
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        each = std::min(each, static_cast<double>(sizes[part]) / static_cast<double>(slots[part]));
    }
    double worst = 0;
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        auto const size = static_cast<double>(sizes[part]);
        auto const own = static_cast<double>(slots[part]);
        worst = std::max(worst, 1 - each * own * (1 - own / all) / (size * (1 - size / rows)));
    }
    return worst;
}

/// Each part's slots: as few as leave little variance, since each needs its own swaps.
std::vector<std::size_t> slots_to_repair(std::span<std::size_t const> sizes) {
    constexpr std::size_t most_in_part = 16;
    constexpr double little = 0.05;
    std::vector<std::size_t> best(sizes.size(), 1);
    for (std::size_t pieces = 1; pieces <= 4 && variance_left(sizes, best) > little; ++pieces) {
        double const each =
            static_cast<double>(std::ranges::min(sizes)) / static_cast<double>(pieces);
        std::vector<std::size_t> slots(sizes.size());
        std::ranges::transform(sizes, slots.begin(), [&](std::size_t size) {
            return std::min<std::size_t>(most_in_part,
                                         std::lround(static_cast<double>(size) / each));
        });
        best = variance_left(sizes, slots) < variance_left(sizes, best) ? slots : best;
    }
    return best;
}

struct Slot {
    Part part = 0;
    std::vector<Unit> units = {};
};

/// Each slot gets equally many units of each kind, and the rest stay outside.
std::vector<Slot> cut_into_slots(Problem const& problem, std::span<Unit const> order,
                                 LabelsView labels) {
    std::vector<std::uint64_t> keys(order.size());
    std::ranges::transform(order, keys.begin(),
                           [&](Unit unit) { return problem.units().kind(unit); });
    bool const are_alike = problem.units().are_rows() && problem.strata().count() == 1;
    auto const kinds =
        are_alike ? std::vector<std::int32_t>(keys.size()) : codes_by_appearance(keys);
    Counts held(std::ranges::max(kinds) + 1, problem.parts());
    for (std::size_t i = 0; i < order.size(); ++i) {
        ++held(kinds[i], labels[order[i]]);
    }
    auto const open = part_totals(problem.quotas());
    if (std::ranges::min(open) == 0) {
        return {};
    }
    auto const counts = slots_to_repair(open);
    std::vector<std::size_t> each(held.rows(), order.size());
    std::vector<std::size_t> firsts;
    std::vector<Slot> slots;
    for (std::size_t part = 0; part < counts.size(); ++part) {
        firsts.push_back(slots.size());
        slots.resize(slots.size() + counts[part], {static_cast<Part>(part)});
        for (std::size_t kind = 0; kind < each.size(); ++kind) {
            each[kind] = std::min(each[kind], held(kind, part) / counts[part]);
        }
    }
    Matrix<Row> seen(held.rows(), held.columns());
    for (std::size_t i = 0; i < order.size(); ++i) {
        Part const part = labels[order[i]];
        if (Row const place = seen(kinds[i], part)++; place < each[kinds[i]] * counts[part]) {
            slots[firsts[part] + place / static_cast<Row>(each[kinds[i]])].units.push_back(
                order[i]);
        }
    }
    return slots;
}

/// Of one slot. However many numbers there are to balance, and however far out one unit lies, most
/// units stay where the shuffle put them.
std::size_t most_swaps(std::size_t units) {
    auto const count = static_cast<double>(units);
    return 1 + static_cast<std::size_t>(std::min(count / 10, 1.5 * std::sqrt(count)));
}

class Repair {
public:
    /// The first `pooled` units of each slot may move.
    Repair(Problem const& problem, Balance const& balance, std::vector<Slot>& slots,
           std::size_t pooled)
        : units_(problem.units()),
          slots_(slots),
          pooled_(pooled),
          swaps_left_(slots.size(), most_swaps(slots[0].units.size())) {
        pool_.set_to_zeros(slots.size() * pooled, balance.width);
        sums_.set_to_zeros(slots.size(), balance.width);
        add_up_slots(balance, problem.task().points.rows());
        if (balance.is_whitened) {
            whiten(balance.width);
        }
        Matrix<float> numbers(pooled, balance.width);
        for (std::size_t i = 0; i < pool_.rows(); ++i) {
            chance_ += dot(pool_[i], pool_[i]);
            std::ranges::copy(pool_[i].first(balance.width), numbers.row(i % pooled).begin());
            if ((i + 1) % pooled == 0) {
                blocks_.emplace_back(numbers);
            }
        }
        chance_ *= static_cast<double>(slots[0].units.size() * (slots.size() - 1)) /
                   static_cast<double>(pool_.rows());
    }

    /// The squared imbalance, as a share of what chance gives.
    [[nodiscard]] double imbalance() const {
        double sum = 0;
        for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
            sum += dot(sums_[slot], sums_[slot]);
        }
        return chance_ > 0 ? sum / chance_ : 0;
    }

    /// Makes the best swap that it finds between the worst slot, or the next after so many
    /// `failures`, and the slot most unlike it. Returns whether one gains anything.
    bool swap(std::size_t failures) {
        std::vector<std::size_t> ranked(slots_.size());
        std::iota(ranked.begin(), ranked.end(), 0);
        std::erase_if(ranked, [&](std::size_t slot) { return swaps_left_[slot] == 0; });
        if (ranked.size() < 2) {
            return false;
        }
        std::ranges::stable_sort(ranked, std::greater(),
                                 [&](std::size_t slot) { return dot(sums_[slot], sums_[slot]); });
        std::size_t const from = ranked[failures % ranked.size()];
        std::erase(ranked, from);
        std::size_t const to = std::ranges::min(ranked, {}, [&](std::size_t slot) {
            return 2 * dot(sums_[from], sums_[slot]) - dot(sums_[slot], sums_[slot]);
        });
        return swap_between(from, to);
    }

private:
    /// The best swap moves half of the gap between the two sums. So a few units that lie nearest
    /// to that half are tried, each with the partner that is nearest to the rest.
    bool swap_between(std::size_t from, std::size_t to) {
        constexpr std::size_t most_tried = 4;
        constexpr float barred = std::numeric_limits<float>::infinity();
        std::vector<float> half(blocks_[from].columns());

        for (std::size_t j = 0; j < half.size(); ++j) {
            half[j] = (sums_[from][j] - sums_[to][j]) / 2;
        }
        AlignedVector<float> leaving(padded(pooled_));
        squared_distances({half.data(), 1, half.size()}, blocks_[from], leaving);
        std::ranges::fill(std::span(leaving).subspan(pooled_), barred);
        AlignedVector<float> coming(leaving.size());
        AlignedVector<float> bars(leaving.size(), barred);
        std::vector<float> rest(half.size());
        float const before = squared_distance(half, rest);
        float least = before;
        std::pair<std::size_t, std::size_t> best;
        for (std::size_t tried = 0; tried < std::min(most_tried, pooled_); ++tried) {
            std::size_t const i = from * pooled_ + index_of_least_sum(leaving, leaving);
            leaving[i % pooled_] = barred;
            std::ranges::transform(pool_[i], half, rest.begin(), std::minus());
            squared_distances({rest.data(), 1, rest.size()}, blocks_[to], coming);
            std::ranges::transform(
                std::span(kinds_).subspan(to * pooled_, pooled_), bars.begin(),
                [own = kinds_[i]](auto kind) { return kind == own ? 0 : barred; });
            if (std::size_t const j = index_of_least_sum(coming, bars);
                coming[j] + bars[j] < least) {
                least = coming[j];
                best = {i, to * pooled_ + j};
            }
        }
        if (least < before) {
            exchange(best.first, best.second);
        }
        return least < before;
    }

    /// The rows go in the table's order, which is far quicker than slot by slot.
    void add_up_slots(Balance const& balance, std::size_t rows) {
        Labels slot_of(rows, unassigned);
        std::vector<float> values(sums_.stride());
        for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
            for (std::size_t i = 0; i < slots_[slot].units.size(); ++i) {
                Unit const unit = slots_[slot].units[i];
                for (std::size_t r = 0; r < units_.size(unit); ++r) {
                    slot_of[units_.row(unit, r)] = static_cast<Part>(slot);
                    if (i < pooled_) {
                        balance.of_row(units_.row(unit, r), values);
                        add_scaled(pool_[slot * pooled_ + i], 1, values);
                    }
                }
            }
        }
        // Sums of whole numbers do not depend on the order of the rows.
        constexpr float steps = 0x1p12F;
        Matrix<std::int64_t> sums(slots_.size(), balance.width);
        for (Row row = 0; row < rows; ++row) {
            if (slot_of[row] != unassigned) {
                balance.of_row(row, values);
                auto const own = sums.row(slot_of[row]);
                for (std::size_t j = 0; j < own.size(); ++j) {
                    own[j] += static_cast<std::int64_t>(values[j] * steps);
                }
            }
        }
        for (std::size_t j = 0; j < balance.width; ++j) {
            double mean = 0;
            for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
                mean += static_cast<double>(sums(slot, j)) / static_cast<double>(slots_.size());
            }
            for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
                sums_[slot][j] =
                    static_cast<float>((static_cast<double>(sums(slot, j)) - mean) / steps);
            }
        }
        centre_pool();
    }

    /// Units trade only within their kind, so each counts by how it differs from its kind.
    void centre_pool() {
        std::vector<std::uint64_t> keys(pool_.rows());
        for (std::size_t i = 0; i < keys.size(); ++i) {
            keys[i] = units_.kind(unit_at(i));
        }
        auto const& kinds = kinds_ = codes_by_appearance(keys);
        std::vector<float> counts(std::ranges::max(kinds) + 1);
        PaddedMatrix totals;
        totals.set_to_zeros(counts.size(), pool_.stride());
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            add_scaled(totals[kinds[i]], 1, pool_[i]);
            ++counts[kinds[i]];
        }
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            add_scaled(pool_[i], -1 / counts[kinds[i]], totals[kinds[i]]);
        }
    }

    /// What is added to each variance keeps the differences between like numbers from counting
    /// much.
    void whiten(std::size_t width) {
        constexpr float shrinkage = 0.15F;
        PaddedMatrix products;
        products.set_to_zeros(width, width);
        for (std::size_t i = 0; i < pool_.rows(); ++i) {
            for (std::size_t j = 0; j < width; ++j) {
                add_scaled(products[j], pool_[i][j] / static_cast<float>(pool_.rows()), pool_[i]);
            }
        }
        Cholesky<float> const factor(width, [&](std::size_t i, std::size_t j) {
            return i == j ? (1 + shrinkage) * products[i][i] + 1e-6F : products[i][j];
        });
        for (PaddedMatrix* const matrix : {&pool_, &sums_}) {
            for (std::size_t i = 0; i < matrix->rows(); ++i) {
                factor.whiten((*matrix)[i]);
            }
        }
    }

    [[nodiscard]] Unit& unit_at(std::size_t i) { return slots_[i / pooled_].units[i % pooled_]; }

    void exchange(std::size_t i, std::size_t j) {
        std::ranges::swap_ranges(pool_[i], pool_[j]);
        std::swap(unit_at(i), unit_at(j));
        for (auto const& [own, other] : {std::pair(i, j), std::pair(j, i)}) {
            add_scaled(sums_[own / pooled_], 1, pool_[own]);
            add_scaled(sums_[own / pooled_], -1, pool_[other]);
            blocks_[own / pooled_].place(own % pooled_, pool_[own]);
            --swaps_left_[own / pooled_];
        }
    }

    Units const& units_;
    std::vector<Slot>& slots_;
    std::size_t pooled_;
    std::vector<std::size_t> swaps_left_;
    PaddedMatrix pool_;               ///< The numbers of the units that may move, slot after slot.
    std::vector<PointBlock> blocks_;  ///< The same for each slot, to be searched.
    std::vector<std::int32_t> kinds_;
    PaddedMatrix sums_;  ///< Of each slot, less their mean.

    double chance_ = 0;
};

}  // namespace

void repair_shuffle(Problem const& problem, std::span<Unit const> order, Balance const& balance,
                    Labels& labels) {
    constexpr std::size_t most_parts = 32;
    constexpr std::size_t most_pooled = 512;
    if (order.empty() || balance.width == 0 || problem.parts() > most_parts) {
        return;
    }
    auto slots = cut_into_slots(problem, order, labels);
    std::size_t const each = slots.empty() ? 0 : slots[0].units.size();
    if (each < 2) {
        return;
    }
    // Ties go by the places of slots and units, so those are drawn by lot.
    Random random(derive_key(problem.task().seed, "slots"));
    random.shuffle(slots);
    std::size_t const pooled = std::min(each, most_pooled);
    for (Slot& slot : slots) {
        for (std::size_t i = 0; i < pooled; ++i) {
            std::swap(slot.units[i], slot.units[i + random.below(each - i)]);
        }
    }
    Repair repair(problem, balance, slots, pooled);
    for (std::size_t failures = 0;
         failures < slots.size() && repair.imbalance() > balance.enough;) {
        failures = repair.swap(failures) ? 0 : failures + 1;
    }
    for (Slot const& slot : slots) {
        for (Unit const unit : std::span(slot.units).first(pooled)) {
            labels[unit] = slot.part;
        }
    }
}

}  // namespace epitome::detail
