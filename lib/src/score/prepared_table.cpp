#include "score/prepared_table.hpp"

#include "core/stopwatch.hpp"
#include "epitome/jobs/table_options.hpp"
#include "table/typed_pieces.hpp"

namespace epitome::detail {

void PreparedTable::prepare(NamedTable table, Selection const& selection,
                            std::vector<Message>& warnings) {
    Stopwatch const clock;
    report = {table.name, std::move(table.notes)};
    warnings.insert(warnings.end(), table.warnings.begin(), table.warnings.end());
    HeldTable const held(table, selection);
    held.locating(
        [&] { rows = encoder.emplace(held, selection, warnings).held_rows(report.encoded); });
    apart = apart_codes(table, selection);
    report.checksum = encoder->checksum();
    report.places = encoder->places();
    report.seconds = clock.seconds();
}

void PreparedTable::prepare(TablePieces const& source, Selection const& selection,
                            Streaming const& streaming, Execution const& execution,
                            std::vector<Message>& warnings) {
    Stopwatch const clock;
    pieces = std::make_unique<TypedPieces>(source, selection, streaming, execution);
    pieces->locating([&] {
        rows = encoder.emplace(*pieces, selection, warnings).streamed_rows();
        // Regions need as much room as these, but parts in order need none.
        if (streaming.memory == 0 && !rows->format.has_order) {
            rows->keep();
        }
    });
    report = {source.name, {}, encoder->outline(), clock.seconds(), pieces->rows()};
    report.places = encoder->places();
    report.encoded.points = {0, rows->format.features};
}

}  // namespace epitome::detail
