#include "split/constraints/problem.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "split/constraints/deal.hpp"
#include "split/constraints/packing.hpp"
#include "split/constraints/sizes.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t max_constrained_parts = 10'000;
constexpr std::size_t max_strata_times_parts = 1'000'000;

template <class Range>
std::vector<double> fractions_of(Range const& amounts) {
    auto const largest = static_cast<double>(std::ranges::max(amounts));
    std::vector<double> fractions(amounts.size());
    std::ranges::transform(amounts, fractions.begin(),
                           [&](auto amount) { return static_cast<double>(amount) / largest; });
    double const total = std::accumulate(fractions.begin(), fractions.end(), 0.0);
    for (double& fraction : fractions) {
        fraction /= total;
    }
    return fractions;
}

std::string list_sizes(std::span<std::size_t const> sizes) {
    constexpr std::size_t longest = 12;
    return fmt::format("{}{}", fmt::join(sizes.first(std::min(longest, sizes.size())), ", "),
                       sizes.size() > longest ? ", ..." : "");
}

/// How many rows have each code that occurs.
std::vector<Row> code_counts(std::span<std::int32_t const> codes) {
    if (codes.empty()) {
        return {};
    }
    auto const dense = dense_codes(codes);
    std::vector<Row> counts(std::ranges::max(dense) + 1);
    for (auto const code : dense) {
        ++counts[code];
    }
    return counts;
}

}  // namespace

void check_constraints(SplitOptions const& options) {
    std::size_t const parts = options.shares.size();
    if (parts > max_constrained_parts && (!options.groups.empty() || !options.strata.empty())) {
        throw InputError(fmt::format("groups, strata and duplicates allow at most {} parts, not {}",
                                     max_constrained_parts, parts));
    }
    std::size_t const strata =
        std::ranges::count_if(code_counts(options.strata), [](Row rows) { return rows > 1; });
    if (strata * parts > max_strata_times_parts) {
        throw InputError(fmt::format(
            "{} strata in {} parts are too many: their product may be at most {}. Stratify by a "
            "column of classes, not of measurements",
            strata, parts, max_strata_times_parts));
    }
    if (std::size_t const groups = code_counts(options.groups).size();
        groups > 0 && groups < parts && options.fixed.empty()) {
        throw InputError(fmt::format("fewer groups ({}) than parts ({})", groups, parts));
    }
}

std::string torn_sets_warning(std::size_t sets) {
    return fmt::format(
        "the fixed rows already put {} of the groups or sets of copies in more than one part; "
        "their new rows join the part that holds the most",
        sets);
}

std::string missed_sizes_warning(std::span<std::size_t const> sizes,
                                 std::span<std::size_t const> asked, std::string_view cause) {
    return fmt::format("the parts have {} rows, not {}, because of {}", list_sizes(sizes),
                       list_sizes(asked), cause);
}

Problem::Problem(SplitTask const& task, SplitOptions const& options)
    : task_(task),
      options_(options),
      strata_(task.points, options.strata),
      units_(task.points, strata_, options),
      levels_(task, units_),
      sizes_(task.sizes.begin(), task.sizes.end()),
      shares_(fractions_of(options.shares)) {
    auto const pinned = count_pinned_rows();
    require_a_unit_for_each_part(pinned);
    make_room_for(pinned);
    quotas_ = round_strata(strata_, pinned, sizes_, shares_);
}

bool Problem::has_equal_shares() const {
    return std::ranges::min(options_.shares) == std::ranges::max(options_.shares);
}

bool Problem::has_fixed_rows() const {
    return std::ranges::any_of(options_.fixed, [](Part part) { return part != unassigned; });
}

// Among parts of equal share, it is no fault if a later one has the odd row.
bool Problem::meets_sizes(std::span<std::size_t const> sizes) const {
    auto const by_share = [&](std::span<std::size_t const> listed) {
        std::vector<std::pair<double, std::size_t>> pairs(parts());
        std::ranges::transform(options_.shares, listed, pairs.begin(),
                               [](double share, auto size) { return std::pair(share, size); });
        std::ranges::sort(pairs);
        return pairs;
    };
    return has_fixed_rows() ? std::ranges::equal(sizes, task_.sizes)
                            : by_share(sizes) == by_share(task_.sizes);
}

Counts Problem::count_pinned_rows() const {
    Counts pinned(strata_.count(), parts());
    for (Unit unit = 0; unit < units_.count(); ++unit) {
        for (std::size_t i = 0; units_.pin(unit) != unassigned && i < units_.size(unit); ++i) {
            ++pinned(strata_.of(units_.row(unit, i)), units_.pin(unit));
        }
    }
    return pinned;
}

void Problem::require_a_unit_for_each_part(Counts const& pinned) const {
    auto const empty = static_cast<std::size_t>(std::ranges::count(part_totals(pinned), 0));
    std::size_t free = 0;
    for (Unit unit = 0; unit < units_.count(); ++unit) {
        free += units_.pin(unit) == unassigned ? 1 : 0;
    }
    if (free >= empty) {
        return;
    }
    if (empty == parts()) {
        throw InputError(fmt::format(
            "fewer groups ({}) than parts ({}): rows that must stay together count as one group",
            free, parts()));
    }
    throw InputError(fmt::format(
        "the fixed rows leave {} of the parts empty, and too few new rows or groups ({}) remain to "
        "fill them",
        empty, free));
}

// A part that already holds its size gets nothing more, and the others share the rest.
void Problem::make_room_for(Counts const& pinned) {
    auto least = part_totals(pinned);
    for (auto& rows : least) {
        rows = std::max<std::size_t>(rows, 1);
    }
    if (std::ranges::equal(sizes_, least, std::greater_equal())) {
        return;
    }
    std::vector<std::size_t> open(parts());
    std::iota(open.begin(), open.end(), 0);
    std::size_t left = task_.points.rows();
    auto const close_if_full = [&](std::size_t part) {
        bool const full = sizes_[part] < least[part];
        if (full) {
            sizes_[part] = least[part];
            left -= least[part];
        }
        return full;
    };
    while (std::erase_if(open, close_if_full) > 0) {
        std::vector<double> shares(open.size());
        std::ranges::transform(open, shares.begin(), [&](auto part) { return shares_[part]; });
        auto const sizes = apportion(left, shares);
        for (std::size_t i = 0; i < open.size(); ++i) {
            sizes_[open[i]] = sizes[i];
        }
    }
    shares_ = fractions_of(sizes_);
}

Labels Problem::deal(std::span<Unit const> order) const {
    auto labels = units_.pins();
    if (units_.are_rows()) {
        deal_rows(order, labels);
    } else {
        pack_units(*this, order, labels);
        fit_to_quotas(*this, labels);
    }
    return labels;
}

void Problem::deal_rows(std::span<Row const> order, Labels& labels) const {
    std::vector<Labels> sequences;
    std::vector<Quota> quotas(parts());
    for (std::size_t stratum = 0; stratum < strata_.count(); ++stratum) {
        // Each stratum starts at another part, or the first part would lead in all of them.
        for (std::size_t i = 0; i < parts(); ++i) {
            std::size_t const part = (stratum + i) % parts();
            quotas[i] = {static_cast<Part>(part), quotas_(stratum, part)};
        }
        sequences.push_back(spread_evenly(quotas));
    }
    std::vector<std::size_t> dealt(strata_.count());
    for (Row const row : order) {
        if (units_.pin(row) == unassigned) {
            labels[row] = sequences[strata_.of(row)][dealt[strata_.of(row)]++];
        }
    }
}

Problem::UnevenStrata Problem::find_uneven_strata(Split const& split) const {
    if (strata_.count() == 1) {
        return {};
    }
    Counts counts(strata_.count(), parts());
    for (Row row = 0; row < split.labels.size(); ++row) {
        ++counts(strata_.of(row), split.labels[row]);
    }
    auto const actual_shares = fractions_of(split.sizes);
    UnevenStrata uneven;
    double worst_miss = 0;
    for (std::size_t stratum = strata_.has_pool() ? 1 : 0; stratum < strata_.count(); ++stratum) {
        bool even = true;
        for (std::size_t part = 0; part < parts(); ++part) {
            std::size_t const held = counts(stratum, part);
            Band const band = band_of(strata_.size(stratum), shares_[part], actual_shares[part]);
            if (band.least <= held && held <= band.most) {
                continue;
            }
            even = false;
            double const due = shares_[part] * static_cast<double>(strata_.size(stratum));
            if (double const miss = std::abs(std::log((static_cast<double>(held) + 1) / (due + 1)));
                miss > worst_miss) {
                worst_miss = miss;
                uneven.worst = fmt::format("part {} has {} of a stratum's {} rows, not {:.0f}",
                                           part, held, strata_.size(stratum), due);
            }
        }
        uneven.count += even ? 0 : 1;
    }
    return uneven;
}

std::size_t Problem::count_misses(Split const& split) const {
    return (std::ranges::equal(split.sizes, task_.sizes) ? 0 : strata_.count() + 1) +
           find_uneven_strata(split).count;
}

Split Problem::conclude(Labels labels) const {
    Split split = {units_.labels_of_rows(std::move(labels)), std::vector<std::size_t>(parts()), {}};
    for (Part const part : split.labels) {
        ++split.sizes[part];
    }
    split.torn_groups = units_.torn_sets();
    if (split.torn_groups > 0) {
        split.warnings.push_back(torn_sets_warning(units_.torn_sets()));
    }
    char const* const cause = units_.are_rows() ? "the fixed rows" : "the rows that stay together";
    if (!meets_sizes(split.sizes)) {
        split.warnings.push_back(missed_sizes_warning(split.sizes, task_.sizes, cause));
    }
    if (auto const uneven = find_uneven_strata(split); uneven.count > 0) {
        split.warnings.push_back(fmt::format(
            "{} keep {} of the strata from having their share in every part; at worst, {}", cause,
            uneven.count, uneven.worst));
    }
    return split;
}

}  // namespace epitome::detail
