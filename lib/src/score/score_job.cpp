#include "epitome/jobs/score_job.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "copies/copies.hpp"
#include "core/stopwatch.hpp"
#include "score/apart.hpp"
#include "score/balance.hpp"
#include "score/crossing_copies.hpp"
#include "score/prepared_table.hpp"
#include "score/sample_names.hpp"

namespace epitome {
namespace {

using Codes = std::span<std::int32_t const>;

Codes given_or_named(std::string_view what, Codes given, Codes named, std::size_t rows) {
    auto const is_valid = [&](std::int32_t code) {
        return code >= 0 && std::cmp_less_equal(code, rows);
    };
    if (!given.empty() && (given.size() != rows || !std::ranges::all_of(given, is_valid))) {
        throw InputError(
            fmt::format("the {0} need a code from 0 to {1} for each of the {1} rows", what, rows));
    }
    return given.empty() ? named : given;
}

/// Takes the rows without a part out of a request, which then refers to this.
class RowLists {
public:
    explicit RowLists(ScoreRequest& request) {
        std::vector<std::size_t> rows;
        for (std::size_t row = 0; row < request.labels.size(); ++row) {
            if (request.labels[row] != unassigned) {
                rows.push_back(row);
            }
        }
        if (rows.size() == request.labels.size() || request.labels.size() != request.table.rows()) {
            return;
        }
        request.table = with_rows(request.table, rows);
        for (Codes* const list :
             {&request.labels, &request.strata, &request.apart, &request.options.groups}) {
            auto& kept = lists_.emplace_back();
            for (std::size_t i = 0; i < rows.size() && rows[i] < list->size(); ++i) {
                kept.push_back((*list)[rows[i]]);
            }
            *list = kept;
        }
    }

private:
    std::deque<std::vector<std::int32_t>> lists_;
};

std::size_t count_leaked_rows(detail::PreparedTable& table, LabelsView labels) {
    auto const copies = detail::find_copies(*table.rows, table.encoder->targets(), labels.size());
    auto sizes = copies.sizes();
    std::size_t leaked = 0;
    for (auto const& [row, leader] : copies.members()) {
        leaked += labels[row] != labels[leader] ? std::exchange(sizes[leader], 0) : 0;
    }
    return leaked;
}

}  // namespace

Options options_of(ScoreOptions& options) {
    return {
        {.name = "measures",
         .field = options.measures,
         .help = "What to measure",
         .placeholder = "NAME",
         .choices = measure_names()},
        {"exact", options.exact, "Never estimate, however long it takes"},
        {"random-baseline", options.random_baseline,
         "Also measure random splits with as many rows, or groups, in each part"},
        copies_option(options.frees_copies),
        {"seed", options.seed, "Of the samples and the random splits", "N"},
    };
}

ScoreReport run_score(ScoreRequest request) {
    ScoreReport report;
    RowLists const lists(request);
    auto const names = request.apart.empty() && request.selection.apart.empty()
                           ? detail::ApartNames()
                           : detail::sample_names(request.table, request.selection);
    detail::PreparedTable table;
    table.prepare(std::move(request.table), request.selection, report.warnings);
    if (request.selection.id.empty() &&
        request.recorded_checksum == fmt::format("{:016x}", table.report.checksum) &&
        have_moved(request.recorded_places, table.report.places)) {
        throw InputError(
            {table.report.name},
            "these are the rows that were split, but in another order, and only labels with an " +
                mention("id") + " can follow them");
    }
    auto const& encoded = table.report.encoded;
    auto const groups =
        given_or_named("groups", request.options.groups, encoded.groups, table.report.rows());
    auto const strata =
        given_or_named("strata", request.strata, encoded.strata, table.report.rows());
    auto const apart =
        given_or_named("rows to keep apart", request.apart, table.apart, table.report.rows());
    auto const labels = request.labels;
    request.options.groups = groups;

    Stopwatch const clock;
    report.score = score(encoded.points, labels, request.options);
    auto const& sizes = report.score.sizes;
    report.balance = detail::balance_of(encoded, labels);
    detail::Shuffler const shuffler(labels, groups);
    detail::CrossingCopies copies(*table.rows);
    copies.add(*table.rows->held(), labels);
    report.crossing_copies = copies.count();
    // Replicates are copies that were meant to be parted.
    if (!request.options.frees_copies && apart.empty()) {
        report.leaked_rows = count_leaked_rows(table, labels);
    }
    if (!groups.empty()) {
        report.crossing_groups = detail::count_crossing_groups(groups, labels);
        report.groups = shuffler.pieces_by_part();
        report.distinct_groups = std::unordered_set(groups.begin(), groups.end()).size();
    }
    if (!apart.empty()) {
        report.crowded_values = detail::crowded_sets(apart, labels).size();
    }
    if (auto warning = detail::crowding_warning(apart, groups, labels, names); !warning.empty()) {
        report.warnings.emplace_back(std::move(warning));
    }
    if (!strata.empty()) {
        report.stratum_error = detail::largest_stratum_error(strata, labels, sizes);
    }
    if (request.options.random_baseline) {
        report.chance =
            detail::compare_with_chance(encoded, shuffler, request.options, report.balance);
    }
    report.seconds = clock.seconds();
    report.table = std::move(table.report);
    return report;
}

}  // namespace epitome
