#include "split/constraints/units.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/row_order.hpp"
#include "split/constraints/bonds.hpp"

namespace epitome::detail {
namespace {

/// Replaces each leader by the rank of its set's hash, and returns the number of sets.
template <class HashOfRow>
std::size_t number_sets(std::span<Row> leaders, HashOfRow hash_of, Execution const& execution) {
    // Sums of 24 bits are exact as floats, which lets `content_order` sort them.
    constexpr std::uint32_t mask = (1U << 24) - 1;
    std::vector<Row> set_of_leader(leaders.size());
    Row sets = 0;
    for (Row row = 0; row < leaders.size(); ++row) {
        set_of_leader[row] = leaders[row] == row ? sets++ : 0;
    }
    Matrix<float> hashes(sets, 2);
    for (Row row = 0; row < leaders.size(); ++row) {
        leaders[row] = set_of_leader[leaders[row]];
        std::uint64_t hash = hash_of(row);
        for (float& sum : hashes.row(leaders[row])) {
            sum = static_cast<float>((static_cast<std::uint32_t>(sum) + hash) & mask);
            hash >>= 32;
        }
    }
    auto& rank_of_set = set_of_leader;
    Row rank = 0;
    for (Row const set : content_order(hashes, 0, execution)) {
        rank_of_set[set] = rank++;
    }
    for (Row& set : leaders) {
        set = rank_of_set[set];
    }
    return sets;
}

}  // namespace

Units::Units(Points points, Strata const& strata, SplitOptions const& options)
    : points_(points), strata_(strata), fixed_(options.fixed) {
    if (options.groups.empty()) {
        return;
    }
    auto const waiting = stage_of(options.execution, 0, 0);
    auto const order = shuffled(0, waiting);
    auto [unit_of_row, torn_sets] = bind_rows(options);
    torn_sets_ = torn_sets;
    auto const hash_of = [&](Row row) {
        return derive_key(hash_row(points.row(row), kind(row)),
                          static_cast<std::uint64_t>(pin(row)));
    };
    std::size_t const units = number_sets(unit_of_row, hash_of, waiting);
    if (units == points.rows()) {
        return;
    }
    list_rows(order, unit_of_row, units);
    report_progress(waiting, 0);
    count_portions();
    report_progress(waiting, 0);
    find_centres();
}

void Units::list_rows(std::span<Row const> order, std::span<Unit const> unit_of_row,
                      std::size_t units) {
    starts_.resize(units + 1);
    for (Unit const unit : unit_of_row) {
        ++starts_[unit];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.resize(order.size());
    for (Row const row : order) {
        rows_[--starts_[unit_of_row[row]]] = row;
    }
    pins_.assign(fixed_.empty() ? 0 : units, unassigned);
    for (std::size_t row = 0; row < fixed_.size(); ++row) {
        pins_[unit_of_row[row]] = std::max(pins_[unit_of_row[row]], fixed_[row]);
    }
}

void Units::count_portions() {
    kinds_.resize(starts_.size() - 1);
    portions_.reserve(count());
    portion_starts_.resize(starts_.size());
    std::vector<Stratum> strata;
    for (Unit unit = 0; unit < count(); ++unit) {
        strata.resize(size(unit));
        for (std::size_t i = 0; i < strata.size(); ++i) {
            strata[i] = strata_.of(row(unit, i));
        }
        std::ranges::sort(strata);
        for (std::size_t i = 0; i < strata.size(); ++i) {
            if (i == 0 || strata[i] != strata[i - 1]) {
                portions_.push_back({strata[i], 0});
            }
            ++portions_.back().rows;
            kinds_[unit] = derive_key(kinds_[unit], static_cast<std::uint64_t>(strata[i]));
        }
        portion_starts_[unit + 1] = static_cast<Row>(portions_.size());
    }
}

void Units::find_centres() {
    centres_ = Matrix<float>(count(), columns());
    for (Unit unit = 0; unit < count(); ++unit) {
        auto const rows = std::span(rows_).subspan(starts_[unit], size(unit));
        std::ranges::copy(mean_point(gather(points_, rows)), centres_.row(unit).begin());
    }
}

std::vector<Unit> Units::shuffled(std::uint64_t seed, Execution const& execution) const {
    if (!are_rows()) {
        std::vector<Unit> order(count());
        std::iota(order.begin(), order.end(), 0);
        Random(seed).shuffle(order);
        return order;
    }
    // In the table's order, equal rows would be dealt in step with any period that it has.
    auto order = content_order(points_, seed, execution, CopyOrder::shuffled);
    if (strata_.count() > 1 || !fixed_.empty()) {
        for_each_run_of_copies(points_, order, [&](std::span<Row> copies) {
            std::ranges::stable_sort(copies, {},
                                     [&](Row row) { return std::tuple(kind(row), pin(row)); });
        });
    }
    return order;
}

Labels Units::pins() const {
    Labels pins(count());
    for (Unit unit = 0; unit < pins.size(); ++unit) {
        pins[unit] = pin(unit);
    }
    return pins;
}

Labels Units::labels_of_rows(Labels labels_of_units) const {
    if (are_rows()) {
        return labels_of_units;
    }
    Labels labels(points_.rows());
    for (Unit unit = 0; unit < count(); ++unit) {
        for (std::size_t i = 0; i < size(unit); ++i) {
            labels[row(unit, i)] = labels_of_units[unit];
        }
    }
    return labels;
}

}  // namespace epitome::detail
