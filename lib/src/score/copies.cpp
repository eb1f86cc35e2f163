#include "score/copies.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/format.h>

namespace epitome::detail {
namespace {

/// How many other rows would equal a row if the columns were independent, from a sample of rows.
double twins_by_chance(EncodedTable const& table, std::size_t all_rows) {
    constexpr std::size_t most_sampled = 1000;
    auto const rows = table.points.rows();
    auto const sampled = std::min(rows, most_sampled);
    std::map<std::size_t, Fingerprints> cells_by_column;
    for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
        auto& cells =
            cells_by_column.try_emplace(table.features[feature].column, sampled).first->second;
        for (std::size_t i = 0; i < sampled; ++i) {
            add_cell(cells[i], table.points(i * rows / sampled, feature));
        }
    }
    auto twins = static_cast<double>(all_rows - 1);
    for (auto& [column, cells] : cells_by_column) {
        std::ranges::sort(cells);
        std::size_t equal_pairs = 0;
        for (std::size_t i = 1, run = 0; i < sampled; ++i) {
            run = cells[i] == cells[i - 1] ? run + 1 : 0;
            equal_pairs += run;
        }
        twins *=
            2 * static_cast<double>(equal_pairs) / static_cast<double>(sampled * (sampled - 1));
    }
    return twins;
}

}  // namespace

std::size_t count_crossing(Fingerprints const& fingerprints, LabelsView labels) {
    // A table with linear probing holds the first row of each fingerprint.
    constexpr auto vacant = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> slots(std::bit_ceil(fingerprints.size() * 3 / 2 + 1), vacant);
    auto const first_like = [&](std::size_t row) {
        auto slot = fingerprints[row] & (slots.size() - 1);
        while (slots[slot] != vacant && fingerprints[slots[slot]] != fingerprints[row]) {
            slot = (slot + 1) & (slots.size() - 1);
        }
        return slots[slot] = std::min(slots[slot], static_cast<std::uint32_t>(row));
    };
    std::vector<bool> crosses(fingerprints.size());
    bool any_crosses = false;
    for (std::size_t row = 0; row < fingerprints.size(); ++row) {
        if (auto const first = first_like(row); labels[first] != labels[row]) {
            crosses[first] = any_crosses = true;
        }
    }
    std::size_t count = 0;
    for (std::size_t row = 0; any_crosses && row < fingerprints.size(); ++row) {
        count += crosses[first_like(row)] ? 1 : 0;
    }
    return count;
}

void warn_of_copies(std::size_t crossing, std::size_t rows, EncodedTable const& table, bool has_ids,
                    std::vector<Message>& warnings) {
    auto const tells_rows_apart = [](ColumnReport const& column) {
        return column.use == ColumnReport::Use::identifier ||
               column.use == ColumnReport::Use::many_levels;
    };
    bool const are_told_apart = has_ids || std::ranges::any_of(table.columns, tells_rows_apart);
    if (crossing == 0 || (are_told_apart && twins_by_chance(table, rows) > 1)) {
        return;
    }
    warnings.push_back(
        fmt::format(
            "{} rows ({:.1f}%) have a duplicate in another part, so a model would be tested "
            "on rows that it has seen. To prevent that, split with ",
            crossing, 100.0 * static_cast<double>(crossing) / static_cast<double>(rows)) +
        mention("keep-duplicates-together"));
}

}  // namespace epitome::detail
