#include "epitome/jobs/sample_job.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "sample/frame_draw.hpp"
#include "sample/pool.hpp"
#include "sample/sample_sizes.hpp"
#include "sharing/combine.hpp"
#include "split/methods/registry.hpp"
#include "table/table_encoder.hpp"
#include "table/typed_pieces.hpp"

namespace epitome {
namespace {

using namespace detail;

SplitOptions filling_for(SampleRequest const& request) {
    return {.method = request.method,
            .seed = request.seed,
            .effort = request.effort,
            .execution = request.execution};
}

/// Throws InputError for options that cannot go together, whatever the table.
Selection selection_of(SampleRequest const& request) {
    auto selection = request.selection;
    if (request.rows.empty()) {
        throw InputError("say how large the sample is to be: " + mention("rows", "200") + " or " +
                         mention("rows", "5%") + ", for example");
    }
    if (sets_sizes_by_stratum(request.rows) && selection.stratify.empty()) {
        throw InputError("sizes by name need " + mention("stratify") +
                         ", which says in what column the names are");
    }
    if (request.counts_groups && selection.group.empty()) {
        throw InputError(mention("count", "groups") + " needs " + mention("group") +
                         ", which says what the groups are");
    }
    if (!selection.target.empty() || !selection.apart.empty() || !selection.order.empty()) {
        throw InputError("a sample takes no target, no order and no rows to keep apart");
    }
    // The column of the order is the one whose numbers reach the batches as they are.
    selection.order = request.proportional_to;
    // A cluster's mean of such codes would mean nothing.
    selection.keeps_level_codes =
        method_of(filling_for(request)).takes_level_codes && selection.group.empty();
    return selection;
}

/// The column of the measures of size, if there is one. Throws CellError at a cell that is none.
std::optional<std::size_t> checked_measures(TypedTable const& table) {
    std::size_t const column =
        std::ranges::find_if(table.roles(), &Role::is_order) - table.roles().begin();
    if (column == table.roles().size()) {
        return std::nullopt;
    }
    auto const& cells = table.cells(column);
    if (cells.fault) {
        throw CellError(*cells.fault);
    }
    if (cells.kind != Column::Kind::number) {
        throw InputError(
            mention("proportional-to") + " needs numbers, but " +
            (cells.warning.empty() ? excerpt(cells.name) + " holds none" : cells.warning) +
            cells.cure);
    }
    table.for_each([&](Piece piece) {
        for (std::size_t i = 0; i < piece[column].rows; ++i) {
            if (double const size = piece[column][i]; !(size > 0) || std::isinf(size)) {
                throw CellError(piece[column].first + i,
                                fmt::format("the size {} is {}, but each row needs a finite one "
                                            "above 0 to have a chance",
                                            excerpt(cells.name),
                                            std::isnan(size) ? "missing" : fmt::to_string(size)));
            }
        }
    });
    return column;
}

/// Shows the rows' strata and measures without encoding them.
UnitPass pass_over_rows(TypedTable const& table, StratumCoder const& coder, EncodedRows const& rows,
                        std::optional<std::size_t> measures) {
    return [&, measures](auto const& visit) {
        if (!measures) {
            for (std::int32_t s = 0; rows.team().rank == 0 && s < std::ssize(rows.stratum_rows);
                 ++s) {
                visit({.stratum = s, .units = rows.stratum_rows[s]});
            }
            return;
        }
        table.for_each([&](Piece piece) {
            std::vector<std::int32_t> strata(piece.front().rows);
            if (rows.format.has_strata) {
                coder.write(piece, strata);
            }
            for (std::size_t i = 0; i < strata.size(); ++i) {
                visit({strata[i], piece[*measures][i]});
            }
        });
    };
}

UnitPass pass_over_clusters(EncodedRows const& clusters, bool counts_groups) {
    return [&, counts_groups](auto const& visit) {
        clusters.for_each([&](RowBatch const& batch) {
            for (std::size_t i = 0; i < batch.size(); ++i) {
                visit({stratum_of(batch, i), measure_of(batch, i),
                       counts_groups ? 1 : static_cast<std::size_t>(batch.targets[0][i])});
            }
        });
    };
}

Chances chances_for(SampleRequest const& request, UnitPass const& pass, EncodedRows const& units,
                    StratumCoder const& strata) {
    std::vector<std::size_t> available(units.stratum_rows.size());
    double largest = 0;
    pass([&](UnitLot const& lot) {
        available[lot.stratum] += lot.cost * lot.units;
        largest = std::max(largest, lot.measure);
    });
    add_up(units.team(), available);
    combine(units.team(), largest,
            [](double& into, double other) { into = std::max(into, other); });
    auto const sizes =
        sample_sizes(request.rows, available, request.counts_groups ? "groups" : "rows", strata);
    // Of clusters, the sample holds fewer than it has rows.
    std::size_t const expected = std::reduce(sizes.begin(), sizes.end()) * units.count() /
                                 std::reduce(available.begin(), available.end());
    if (expected == 0) {
        throw InputError(mention("rows") +
                         " is less than the rows of a mean group. Raise it, or give " +
                         mention("count", "groups"));
    }
    return {pass,
            sizes,
            available.size(),
            largest,
            slight_chance(expected, units.format.features),
            units.team()};
}

std::vector<DrawnUnit> rows_of_clusters(EncodedRows const& rows,
                                        std::span<DrawnUnit const> clusters) {
    std::vector<DrawnUnit> drawn;
    rows.for_each([&](RowBatch const& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            auto const found =
                std::ranges::lower_bound(clusters, batch.groups[i], {}, &DrawnUnit::key);
            if (found != clusters.end() && found->key == batch.groups[i]) {
                drawn.push_back({batch.numbers[i], found->chance});
            }
        }
    });
    share_drawn(rows.team(), drawn);
    return drawn;
}

void draw_sample(TypedTable const& table, SampleRequest const& request, Selection const& selection,
                 SampleReport& report) {
    auto const measures = checked_measures(table);
    TableEncoder const encoder(table, selection, report.warnings);
    auto const rows = encoder.streamed_rows();
    auto options = filling_for(request);
    options.level_columns = level_columns_of(encoder.outline());
    std::vector<DrawnUnit> drawn;
    if (rows.format.has_groups) {
        Clusters const clusters(rows);
        if (clusters.crossing_strata() > 0 && sets_sizes_by_stratum(request.rows)) {
            throw InputError(
                fmt::format("{} groups have rows in several strata, so the strata cannot have "
                            "sizes of their own",
                            clusters.crossing_strata()));
        }
        auto const pass = pass_over_clusters(clusters.units(), request.counts_groups);
        drawn = draw_units(clusters.units(),
                           chances_for(request, pass, clusters.units(), encoder.strata()), options);
        report.groups = drawn.size();
        drawn = rows_of_clusters(rows, drawn);
    } else {
        auto const pass = pass_over_rows(table, encoder.strata(), rows, measures);
        drawn = draw_units(rows, chances_for(request, pass, rows, encoder.strata()), options);
    }
    auto& sample = report.sample = {.frame_rows = table.rows(),
                                    .selection = request.selection,
                                    .proportional_to = request.proportional_to};
    for (auto const& [row, chance] : drawn) {
        sample.rows.push_back(row);
        sample.probabilities.push_back(chance);
    }
    report.table.encoded = encoder.outline();
    report.table.encoded.points = {0, rows.format.features};
    report.table.streamed_rows = table.rows();
    for (auto const& column : encoder.outline().columns) {
        if (column.features > 0) {
            sample.columns.push_back(column.name);
        }
    }
}

}  // namespace

Options frame_options(Selection& selection) {
    auto of_columns = options_of(selection);
    std::erase_if(of_columns, [](Option const& option) {
        return option.name == "target" || option.name == "apart" || option.name == "order";
    });
    for (auto& option : of_columns) {
        option.help = option.name == "group"      ? "Rows with one value are drawn together"
                      : option.name == "stratify" ? "Each class gets its share, or its own size"
                      : option.name == "id"       ? "Names the rows, and is no feature"
                                                  : option.help;
    }
    return of_columns;
}

Options options_of(SampleRequest& request) {
    return {{"rows", request.rows, "The size: 200, 5% or, by stratum, north=40,south=60", "N"},
            {"proportional-to", request.proportional_to,
             "Chances in proportion to this column, which is above 0", "COL"},
            {.name = "count",
             .field = OptionField::taking<std::string>(
                 [&](auto const& word) { request.counts_groups = word == "groups"; }, "rows"),
             .help = "What the size counts",
             .placeholder = "WORD",
             .choices = {"rows", "groups"}},
            {.name = "method",
             .field = request.method,
             .help = "How to spread the sample",
             .placeholder = "NAME",
             .choices = split_method_names()},
            {.name = "effort",
             .field = request.effort,
             .help = "From 1 (fastest) to 9 (most even)",
             .placeholder = "N",
             .least = SplitOptions::min_effort,
             .most = SplitOptions::max_effort},
            {.name = "seed",
             .field = request.seed,
             .help = "Gives another sample. The word random draws a seed",
             .placeholder = "N",
             .takes_random = true}};
}

SampleReport run_sample(SampleRequest const& request) {
    auto const selection = selection_of(request);
    SampleReport report{.table = {request.table.name, request.table.notes},
                        .warnings = request.table.warnings};
    HeldTable const table(request.table, selection);
    table.locating([&] { draw_sample(table, request, selection, report); });
    return report;
}

SampleReport run_sample(TablePieces const& pieces, SampleRequest const& request,
                        Streaming const& streaming) {
    auto const selection = selection_of(request);
    if (streaming.memory > 0 && streaming.memory < Streaming::least_memory) {
        throw InputError("the least that a sample needs is " +
                         mention("memory", fmt::format("{}M", Streaming::least_memory >> 20)));
    }
    SampleReport report{.table = {pieces.name}};
    TypedPieces const table(pieces, selection, streaming, stage_of(request.execution, 0, 0));
    table.locating([&] { draw_sample(table, request, selection, report); });
    return report;
}

}  // namespace epitome
