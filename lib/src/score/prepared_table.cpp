#include "score/prepared_table.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "epitome/jobs/table_options.hpp"

namespace epitome::detail {
namespace {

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
    prepared.has_ids = !selection.id.empty();
    prepared.apart = apart_codes(table, selection);
    prepared.report.seconds = clock.seconds();
    return prepared;
}

std::size_t check_duplicates(PreparedTable const& table, LabelsView labels,
                             std::vector<Message>& warnings) {
    auto const crossing = count_crossing(table.fingerprints, labels);
    // Replicates are copies that were meant to be parted, so the advice would undo the design.
    if (table.apart.empty()) {
        warn_of_copies(crossing, labels.size(), table.report.encoded, table.has_ids, warnings);
    }
    return crossing;
}

}  // namespace epitome::detail
