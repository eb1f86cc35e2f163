#include "jobs/prepared_table.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "epitome/core/random.hpp"
#include "epitome/core/stopwatch.hpp"
#include "epitome/jobs/table_options.hpp"

namespace epitome::detail {
namespace {

using Fingerprints = std::vector<std::uint64_t>;

void add_cell(std::uint64_t& fingerprint, double value) {
    // All NaNs are one missing cell, and adding 0 turns -0 into 0.
    auto const bits =
        std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value + 0.0);
    fingerprint = mix_bits(fingerprint + golden_gamma + bits);
}

Fingerprints fingerprints_of(Table const& table, std::span<std::size_t const> used) {
    Fingerprints fingerprints(table.front().rows());
    for (auto const j : used) {
        auto const& column = table[j];
        bool const is_text = column.kind == Column::Kind::text;
        for (std::size_t row = 0; row < fingerprints.size(); ++row) {
            add_cell(fingerprints[row], is_text ? column.codes[row] : column.numbers[row]);
        }
    }
    return fingerprints;
}

Fingerprints fingerprints_of(RowStream const& stream, std::span<std::size_t const> used) {
    constexpr std::size_t cells_per_read = std::size_t{1} << 17;
    auto const block = std::min(stream.rows, 1 + cells_per_read / stream.columns);
    std::vector<double> values(block * stream.columns);
    Fingerprints fingerprints(stream.rows);
    for (std::size_t first = 0; first < stream.rows; first += block) {
        auto const rows = std::min(block, stream.rows - first);
        stream.read(first, std::span(values).first(rows * stream.columns));
        for (auto const j : used) {
            for (std::size_t i = 0; i < rows; ++i) {
                add_cell(fingerprints[first + i], values[i * stream.columns + j]);
            }
        }
    }
    return fingerprints;
}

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

/// How many other rows would equal a row if the columns were independent, from a sample of rows.
double twins_by_chance(EncodedTable const& table) {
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
    auto twins = static_cast<double>(rows - 1);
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

/// Rows with their own paths or texts, and a few classes beside them, are no copies of each other.
bool differ_in_columns_left_out(EncodedTable const& table) {
    auto const tells_rows_apart = [](ColumnReport const& column) {
        return column.use == ColumnReport::Use::identifier ||
               column.use == ColumnReport::Use::many_levels;
    };
    return std::ranges::any_of(table.columns, tells_rows_apart) && twins_by_chance(table) > 1;
}

}  // namespace

PreparedTable prepare(NamedTable table, Selection const& selection,
                      std::vector<Message>& warnings) {
    Stopwatch const clock;
    PreparedTable prepared{{table.name, std::move(table.notes), encode(table, selection, warnings)},
                           {}};
    std::vector<std::size_t> used;
    for (std::size_t j = 0; j < prepared.report.encoded.columns.size(); ++j) {
        if (prepared.report.encoded.columns[j].features > 0) {
            used.push_back(j);
        }
    }
    if (!used.empty()) {
        prepared.fingerprints = std::visit(
            [&](auto const& content) { return fingerprints_of(content, used); }, table.content);
    }
    prepared.apart = apart_codes(table, selection);
    prepared.report.seconds = clock.seconds();
    return prepared;
}

std::size_t check_duplicates(PreparedTable const& table, LabelsView labels,
                             std::vector<Message>& warnings) {
    auto const crossing = count_crossing(table.fingerprints, labels);
    if (crossing > 0 && !differ_in_columns_left_out(table.report.encoded)) {
        warnings.push_back(fmt::format("{} rows ({:.1f}%) have a duplicate in another part, so a "
                                       "model would be tested on rows "
                                       "that it has seen. To prevent that, split with ",
                                       crossing,
                                       100.0 * static_cast<double>(crossing) /
                                           static_cast<double>(labels.size())) +
                           mention("keep-duplicates-together"));
    }
    return crossing;
}

}  // namespace epitome::detail
