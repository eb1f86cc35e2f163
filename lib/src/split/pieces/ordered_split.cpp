#include "split/pieces/ordered_split.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "sharing/combine.hpp"
#include "sharing/sorted_values.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {
namespace {

/// The first value of each part but the first.
std::vector<double> starts_by_size(EncodedRows const& rows, std::span<std::size_t const> sizes) {
    SortedValues values(rows.streaming());
    rows.for_each([&](RowBatch const& batch) {
        std::ranges::for_each(batch.order, [&](double value) { values.add(value); });
    });
    std::vector<std::size_t> places(sizes.size() - 1);
    std::partial_sum(sizes.begin(), sizes.end() - 1, places.begin());
    auto const runs = values.at(places);
    for (std::size_t i = 0; i < places.size(); ++i) {
        std::size_t const end = runs[i].first + runs[i].count;
        bool const is_taken = runs[i].first <= (i == 0 ? 0 : places[i - 1]);
        bool const ends_nearer = end - places[i] <= places[i] - runs[i].first;
        places[i] = (is_taken || ends_nearer) && end < rows.count() ? end : runs[i].first;
    }
    std::ranges::sort(places);
    std::vector<double> starts;
    for (auto const& run : values.at(places)) {
        starts.push_back(run.value);
    }
    return starts;
}

std::vector<double> starts_by_fixed_rows(EncodedRows const& rows, std::size_t parts) {
    std::vector<double> starts(parts, std::numeric_limits<double>::infinity());
    rows.for_each([&](RowBatch const& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (Part const part = batch.fixed[i]; part != unassigned) {
                starts[part] = std::min(starts[part], batch.order[i]);
            }
        }
    });
    combine(rows.team(), starts, [](auto& into, auto const& other) {
        std::ranges::transform(into, other, into.begin(),
                               [](double a, double b) { return std::min(a, b); });
    });
    if (!std::ranges::is_sorted(starts)) {
        throw InputError("the parts of the split to extend do not follow one another in " +
                         mention("order"));
    }
    return {starts.begin() + 1, starts.end()};
}

}  // namespace

Split split_in_order(EncodedRows const& rows, SplitOptions const& options, LabelSink const& sink) {
    auto const asked = part_sizes(rows.count(), options.shares);
    bool const extends = std::ranges::count(options.fixed, unassigned) < std::ssize(options.fixed);
    auto const starts =
        extends ? starts_by_fixed_rows(rows, asked.size()) : starts_by_size(rows, asked);
    // The second half counts the rows that each part loses to the gap.
    std::vector<std::size_t> counts(2 * asked.size());
    auto const label = [&](RowBatch const& batch) {
        Labels labels(batch.size());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            auto const next = std::ranges::upper_bound(starts, batch.order[i]);
            bool const is_fixed = extends && batch.fixed[i] != unassigned;
            auto const part = is_fixed ? batch.fixed[i] : static_cast<Part>(next - starts.begin());
            // A gap of 0.1 should take a row that is 0.1 away, however the two are rounded.
            bool const is_near = !is_fixed && next != starts.end() &&
                                 *next - batch.order[i] <= options.gap * (1 + 1e-9);
            labels[i] = is_near ? unassigned : part;
            ++counts[part + (is_near ? asked.size() : 0)];
        }
        sink(batch, labels);
    };
    rows.for_each(label, {}, options.execution);
    add_up(rows.team(), counts);

    Split split{.sizes = {counts.begin(), counts.begin() + std::ssize(asked)}};
    bool is_far_off = false;
    for (std::size_t part = 0; part < asked.size(); ++part) {
        std::size_t const with_gap = counts[part] + counts[asked.size() + part];
        if (counts[part] == 0) {
            throw InputError(fmt::format("part {} would have no rows, as ", part) +
                             (with_gap > 0 ? "all lie within the " + mention("gap")
                                           : "too few values of " + mention("order") + " differ"));
        }
        is_far_off |= 10 * std::max(with_gap, asked[part]) > 11 * std::min(with_gap, asked[part]);
    }
    if (is_far_off && !extends) {
        split.warnings.push_back(
            missed_sizes_warning(split.sizes, asked, "the rows of equal order"));
    }
    return split;
}

}  // namespace epitome::detail
